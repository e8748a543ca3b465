import java.math.BigInteger;
import java.util.Random;

/** Products, quotients, divisors, powers and shifts of odd and even lengths, with digits that carry as far as they can. */
public class LargeProducts {
    public static void main(String[] args) {
        Random random = new Random(5);
        for (int bits : new int[] {33, 64, 65, 96, 127, 640, 1000, 2048, 2560, 4000, 16384, 16400}) {
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            int sum = 0;
            for (BigInteger x : new BigInteger[] {ones, new BigInteger(bits, random), BigInteger.ONE.shiftLeft(bits - 1)}) {
                BigInteger y = new BigInteger(40 + random.nextInt(2000), random), exponent = BigInteger.valueOf(19);
                for (BigInteger result : new BigInteger[] {x.multiply(y), y.multiply(x), x.multiply(x), x.multiply(ones), x.pow(3),
                        x.pow(3).divide(y), y.pow(2).mod(x), x.multiply(ones).divide(ones),
                        x.shiftLeft(bits % 67), x.shiftRight(bits % 61), y.negate().shiftRight(bits % 37), y.shiftLeft(bits % 29),
                        y.modPow(exponent, x.setBit(0)), x.subtract(BigInteger.TWO).modPow(exponent, x.setBit(0))})
                    sum = sum * 31 + result.hashCode();
            }
            System.out.println(bits + " " + sum);
        }
        for (int bits = 640; bits <= 4224; bits += 64) { // Each number of 52-bit limbs has its own leftover bits.
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE), x = new BigInteger(bits, random);
            BigInteger y = new BigInteger(700 + random.nextInt(1800), random), exponent = BigInteger.valueOf(11);
            System.out.println(bits + " " + java.util.List.of(x.multiply(y), x.multiply(x), ones.multiply(ones), ones.multiply(y),
                    y.modPow(exponent, x.setBit(0)), ones.subtract(BigInteger.ONE).modPow(exponent, ones), x.modPow(exponent, ones)).hashCode());
        }
        int divisors = 0;
        for (int i = 0; i < 1500; i++) { // Lengths at the ends of digits, shared powers of two, equals, and neighbours.
            int bits = i % 500 == 0 ? 40000 : 1 + i % 260;
            BigInteger common = new BigInteger(random.nextInt(130), random).add(BigInteger.ONE).shiftLeft(i % 3 * random.nextInt(70));
            BigInteger x = i % 7 == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.valueOf(i % 2)) : new BigInteger(bits, random);
            BigInteger y = i % 5 == 0 ? x.add(BigInteger.valueOf(i % 4)) : new BigInteger(bits, random).shiftLeft(i % 40);
            divisors = divisors * 31 + java.util.List.of(x.gcd(y), x.multiply(common).gcd(y.multiply(common).negate()), x.gcd(x), x, y).hashCode();
        }
        System.out.println(divisors);
        System.out.println(new BigInteger(70000, random).multiply(new BigInteger(100, random)).hashCode());
    }
}
