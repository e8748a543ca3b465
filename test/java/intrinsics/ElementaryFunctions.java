import java.util.function.DoubleUnaryOperator;

/** Math's special cases, which C words differently, and that hot code agrees with cold. */
public class ElementaryFunctions {
    static final double[] SPECIAL = {Double.NaN, Double.NEGATIVE_INFINITY, -1, -0.0, 0, 1, Double.POSITIVE_INFINITY};

    static void check(String name, DoubleUnaryOperator math, DoubleUnaryOperator strict) {
        for (double x : SPECIAL) System.out.print((float) math.applyAsDouble(x) + " ");
        double[] cold = new double[100];
        boolean agrees = true, isClose = true;
        for (int round = 0; round < 200; round++) {
            for (int i = 0; i < cold.length; i++) {
                double x = i * 0.37 + 0.5, y = math.applyAsDouble(x), expected = strict.applyAsDouble(x);
                if (round == 0) cold[i] = y;
                agrees &= y == cold[i];
                isClose &= Math.abs(y - expected) <= Math.ulp(expected);
            }
        }
        System.out.println(name + " " + agrees + " " + isClose);
    }

    /** The doubles nearest to multiples of pi/2, where an inexact reduction shows, and the largest of all. */
    static final double[] HARD_ANGLES = {0x1.6ac5b262ca1ffp849, 0x1.6ac5b262ca1ffp850, 0x1.b951f1572eba5p23, 0x1.504cac51f1eafp131,
        0x1.e009c53148be1p991, 0x1.c45cd11154dfdp295, 0x1.7512069b7430dp47, 0x1.6c6cbc45dc8dep5, Math.PI, Math.PI / 2, Double.MAX_VALUE};

    static void checkHardAngles(String name, DoubleUnaryOperator math, DoubleUnaryOperator strict) {
        int wrong = 0;
        for (double angle : HARD_ANGLES) {
            for (double x : new double[] {angle, -angle, Math.nextDown(angle), angle / 2}) {
                double expected = strict.applyAsDouble(x);
                if (!(Math.abs(math.applyAsDouble(x) - expected) <= Math.ulp(expected))) wrong++;
            }
        }
        System.out.println(name + " is wrong at " + wrong + " hard angles");
    }

    static void checkExactResults() {
        int wrong = 0;
        for (int i = 1; i < 20_000; i++) {
            double x = i * 0.0731, nan = Double.longBitsToDouble(0xfff0000000000000L + i);
            if (Math.pow(x, 2) != x * x || Math.pow(x, 0.5) != Math.sqrt(x) || Math.pow(x, 1) != x) wrong++;
            if (Math.pow(nan, 0) != 1 || Math.pow(nan, -0.0) != 1 || !Double.isNaN(Math.pow(1, nan))) wrong++;
            if (Math.pow(i, 3) != (double) i * i * i || Math.log10(Math.pow(10, i % 23)) != i % 23) wrong++;
            if (Double.doubleToRawLongBits(Math.abs(nan)) < 0) wrong++;
        }
        System.out.println(wrong + " inexact results");
        for (double x : SPECIAL) System.out.println(Math.pow(x, 0.5) + " " + Math.pow(x, 2) + " " + Math.abs((float) x));
    }

    public static void main(String[] args) throws Exception {
        check("sin", Math::sin, StrictMath::sin);
        check("cos", Math::cos, StrictMath::cos);
        check("tan", Math::tan, StrictMath::tan);
        check("exp", Math::exp, StrictMath::exp);
        check("log", Math::log, StrictMath::log);
        check("log10", Math::log10, StrictMath::log10);
        check("floor", Math::floor, StrictMath::floor);
        check("ceil", Math::ceil, StrictMath::ceil);
        check("rint", Math::rint, StrictMath::rint);
        for (double base : SPECIAL) check("pow", x -> Math.pow(base, x > 0.4 && x < 40 ? 3 : x), x -> StrictMath.pow(base, 3));
        check("pow", x -> Math.pow(x, 2.5), x -> StrictMath.pow(x, 2.5));
        checkHardAngles("sin", Math::sin, StrictMath::sin);
        checkHardAngles("cos", Math::cos, StrictMath::cos);
        checkHardAngles("tan", Math::tan, StrictMath::tan);
        checkExactResults();
        System.out.println(Math.class.getMethod("sin", double.class));
        for (double x : SPECIAL) System.out.println(Math.fma(x, 0.1, -x / 10) + " " + Math.fma((float) x, 0.1f, -0f));
    }
}
