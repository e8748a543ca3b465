import java.util.List;
import lombok.*;

@Value
@Builder(toBuilder = true)
public class Booking {
    @NonNull String guest;
    @With int nights;
    @Singular List<String> extras;

    @SneakyThrows
    public byte[] reference() {
        val text = getGuest() + "/" + getNights();
        return java.security.MessageDigest.getInstance("SHA-256").digest(text.getBytes("UTF-8"));
    }
}
