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

    public static void main(String[] args) throws Exception {
        check("sin", Math::sin, StrictMath::sin);
        check("cos", Math::cos, StrictMath::cos);
        check("tan", Math::tan, StrictMath::tan);
        check("exp", Math::exp, StrictMath::exp);
        check("log", Math::log, StrictMath::log);
        check("floor", Math::floor, StrictMath::floor);
        check("ceil", Math::ceil, StrictMath::ceil);
        check("rint", Math::rint, StrictMath::rint);
        for (double base : SPECIAL) check("pow", x -> Math.pow(base, x > 0.4 && x < 40 ? 3 : x), x -> StrictMath.pow(base, 3));
        check("pow", x -> Math.pow(x, 2.5), x -> StrictMath.pow(x, 2.5));
        System.out.println(Math.class.getMethod("sin", double.class));
        for (double x : SPECIAL) System.out.println(Math.fma(x, 0.1, -x / 10) + " " + Math.fma((float) x, 0.1f, -0f));
    }
}
