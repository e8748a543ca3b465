package shapes;

import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;

/** Counted loops over arrays. */
public class Loops extends Shapes {
    static final int SIDE = 32;

    final byte[] mask = Arrays.copyOfRange(bytes, 7, 7 + bytes.length), masked = new byte[bytes.length];
    final int[] addends = Arrays.stream(ints).map(n -> n / 3).toArray(), sums = new int[SIZE], counts = new int[256];
    final float[] xs = new float[SIZE], ys = new float[SIZE], zs = new float[SIZE];
    final double[][] matrix = new double[SIDE][], product = new double[SIDE][SIDE];
    long turns = 4 * SIZE;

    public Loops() {
        for (int i = 0; i < SIZE; i++) {
            xs[i] = (float) doubles[i];
            ys[i] = ints[i];
        }
        Arrays.setAll(matrix, row -> Arrays.copyOfRange(doubles, row * SIDE, (row + 1) * SIDE));
    }

    @Benchmark
    public long byteXor() {
        for (int i = 0; i < masked.length; i++) masked[i] = (byte) (bytes[i] ^ mask[i]);
        return masked[5] * 256 + masked[masked.length - 9];
    }

    @Benchmark
    public long intAdd() {
        for (int i = 0; i < sums.length; i++) sums[i] = ints[i] + addends[i];
        return sums[5] + sums[SIZE - 1];
    }

    @Benchmark
    public long intSum() {
        int sum = 0;
        for (int n : ints) sum += n;
        return sum;
    }

    @Benchmark
    public long floatScaleAndAdd() {
        for (int i = 0; i < zs.length; i++) zs[i] = xs[i] * 2.5f + ys[i];
        return Float.floatToIntBits(zs[5] + zs[SIZE - 1]);
    }

    @Benchmark
    public long histogram() {
        Arrays.fill(counts, 0);
        for (byte b : bytes) counts[b & 0xff]++;
        return counts[7] * 1000L + counts[200];
    }

    @Benchmark
    public long longCounter() {
        long sum = 0;
        for (long i = 0; i < turns; i++) sum += i * i ^ i >>> 3;
        return sum;
    }

    @Benchmark
    public long matrixProduct() {
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) {
                double sum = 0;
                for (int k = 0; k < SIDE; k++) sum += matrix[i][k] * matrix[k][j];
                product[i][j] = sum;
            }
        return Double.doubleToLongBits(product[3][5] + product[SIDE - 1][SIDE - 1]);
    }
}
