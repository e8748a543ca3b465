import static net.bytebuddy.matcher.ElementMatchers.*;
import static org.junit.jupiter.api.Assertions.*;

import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.concurrent.Callable;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.*;
import net.bytebuddy.implementation.bind.annotation.SuperCall;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Outcomes.class)
public class ProxyTest {
    public static class Till {
        public long price(int count) { return 25L * count; }
    }

    public static class Discount {
        public static long halve(@SuperCall Callable<Long> original) throws Exception { return original.call() / 2; }
    }

    static Till subclass(Implementation price, ClassLoadingStrategy<ClassLoader> strategy) throws Exception {
        return new ByteBuddy().subclass(Till.class).method(named("price")).intercept(price).make()
            .load(Till.class.getClassLoader(), strategy).getLoaded().getConstructor().newInstance();
    }

    @ParameterizedTest
    @CsvSource({"2, 25", "10, 125"})
    void delegatesInNewLoader(int count, long price) throws Exception {
        assertEquals(price, subclass(MethodDelegation.to(Discount.class), ClassLoadingStrategy.Default.WRAPPER).price(count));
    }

    @Test void throwsFromClassOfLookup() throws Exception {
        Till till = subclass(ExceptionMethod.throwing(IllegalStateException.class),
                             ClassLoadingStrategy.UsingLookup.of(MethodHandles.lookup()));
        assertThrows(IllegalStateException.class, () -> till.price(1));
    }

    @Test void interruptsWhatHangs() {
        assertThrows(AssertionError.class, () -> assertTimeoutPreemptively(Duration.ofMillis(5), () -> Thread.sleep(60_000)));
    }
}
