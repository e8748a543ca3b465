package shapes;

import java.math.*;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import org.openjdk.jmh.annotations.Benchmark;

/** Arithmetic in the library. Where Math may differ in the last place, the checksum is rounded. */
public class Maths extends Shapes {
    final double[] results = new double[SIZE];
    final BigDecimal[] prices = Arrays.stream(ints).mapToObj(n -> BigDecimal.valueOf(n, 2)).toArray(BigDecimal[]::new);
    final BigDecimal tax = new BigDecimal("1.175");
    final byte[] deciphered = new byte[bytes.length];
    Cipher chaCha;

    @Benchmark
    public long fusedMultiplyAdd() {
        for (int i = 0; i < results.length; i++) results[i] = Math.fma(doubles[i], 0.75, 2);
        return Double.doubleToLongBits(results[5] + results[SIZE - 1]);
    }

    @Benchmark
    public long squareByPow() {
        double sum = 0;
        for (double x : doubles) sum += Math.pow(x - 0.5, 2);
        return Math.round(sum * 1e6);
    }

    @Benchmark
    public long transcendental() {
        double sum = 0;
        for (double x : doubles) sum += Math.sin(x) + Math.exp(x) + Math.log(x + 1);
        return Math.round(sum * 1e4);
    }

    @Benchmark
    public long money() {
        BigDecimal total = BigDecimal.ZERO;
        for (BigDecimal price : prices) total = total.add(price.multiply(tax).setScale(2, RoundingMode.HALF_EVEN));
        return total.unscaledValue().longValue();
    }

    /** A cipher refuses to start again with the nonce that it has, so each call uses two. */
    @Benchmark
    public long chaCha20() throws GeneralSecurityException {
        if (chaCha == null) chaCha = Cipher.getInstance("ChaCha20");
        long sum = 0;
        for (int nonce = 0; nonce < 2; nonce++) {
            chaCha.init(Cipher.DECRYPT_MODE, new SecretKeySpec(bytes, 0, 32, "ChaCha20"),
                    new ChaCha20ParameterSpec(Arrays.copyOfRange(bytes, nonce, nonce + 12), 1));
            chaCha.doFinal(bytes, 0, bytes.length, deciphered);
            sum = sum * 65536 + deciphered[5] * 256 + deciphered[deciphered.length - 1];
        }
        return sum;
    }
}
