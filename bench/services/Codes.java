import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Checksums, cryptography, Base64 and BigInteger. `size` counts bytes. */
class Codes extends Rows {
    static void run(int size) throws Throwable {
        byte[] bytes = new byte[size], out = new byte[2 * size + 32];
        Random random = new Random(1);
        time("Random.nextBytes, " + size, n -> { for (int i = 0; i < n; i++) random.nextBytes(bytes); return n; });
        new Random(1).nextBytes(bytes);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32()))
            time(sum.getClass().getSimpleName() + ", " + size, n -> { for (int i = 0; i < n; i++) sum.update(bytes, 0, size); return n; });
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            time(name + ", " + size, n -> { for (int i = 0; i < n; i++) escaped = digest.digest(bytes); return n; });
        }
        SecretKeySpec key = new SecretKeySpec(bytes, 0, 16, "AES");
        for (String mode : List.of("ECB", "CBC", "CTR")) {
            Cipher aes = Cipher.getInstance("AES/" + mode + "/NoPadding");
            aes.init(Cipher.ENCRYPT_MODE, key, mode.equals("ECB") ? null : new IvParameterSpec(bytes, 0, 16));
            time("AES, " + mode + ", " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += aes.update(bytes, 0, size, out); return s; });
        }
        Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
        byte[] nonce = new byte[12];
        time("AES, GCM, " + size, n -> {
            for (int i = 0; i < n; i++) {
                nonce[0]++;
                gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce));
                gcm.doFinal(bytes, 0, size, out);
            }
            return n;
        });
        byte[] letters = Base64.getEncoder().encode(bytes);
        time("Base64, encode, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += Base64.getEncoder().encode(bytes, out); return s; });
        time("Base64, decode, " + size, n -> { long s = 0; for (int i = 0; i < n; i++) s += Base64.getDecoder().decode(letters, out); return s; });
        BigInteger big = new BigInteger(1, bytes), other = big.shiftRight(3);
        time("BigInteger.multiply, " + size, n -> { for (int i = 0; i < n; i++) escaped = big.multiply(other); return n; });
        time("BigInteger.shiftLeft, " + size, n -> { for (int i = 0; i < n; i++) escaped = big.shiftLeft(5); return n; });
        BigInteger modulus = big.setBit(0), exponent = BigInteger.valueOf(65537);
        time("BigInteger.modPow, " + size, n -> { for (int i = 0; i < n; i++) escaped = other.modPow(exponent, modulus); return n; });
    }
}
