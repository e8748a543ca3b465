import java.lang.management.ManagementFactory;
import javax.management.ObjectName;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.*;
import org.springframework.context.event.EventListener;
import org.springframework.jmx.export.annotation.*;

/** An application context with a proxy, advice, events, an expression and an exported MBean. */
public class Shop {
    public interface Prices { int of(String item); }

    public static class ListPrices implements Prices {
        @Value("#{T(java.lang.Math).max(40, 7 * 9)}") int centsPerLetter;

        public int of(String item) { return centsPerLetter * item.length(); }
    }

    @ManagedResource(objectName = "shop:name=till")
    public static class Till {
        private int takings;

        @EventListener public void sold(Integer cents) { takings += cents; }
        @ManagedAttribute public int getTakings() { return takings; }
    }

    @Bean ListPrices listPrices() { return new ListPrices(); }
    @Bean static AnnotationMBeanExporter exporter() { return new AnnotationMBeanExporter(); }
    @Bean Till till() { return new Till(); }

    @Bean Prices loggedPrices(ListPrices listPrices) {
        ProxyFactory factory = new ProxyFactory(listPrices);
        factory.addAdvice((MethodInterceptor) call -> {
            System.out.println("price " + call.getMethod().getName() + " " + call.getArguments()[0]);
            return call.proceed();
        });
        return (Prices) factory.getProxy();
    }

    public static void main(String[] args) throws Exception {
        try (var context = new AnnotationConfigApplicationContext(Shop.class)) {
            Prices prices = context.getBean("loggedPrices", Prices.class);
            for (int i = 0; i < args.length; i += 2) context.publishEvent(prices.of(args[i]) * Integer.parseInt(args[i + 1]));
            System.out.println(ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("shop:name=till"), "Takings"));
        }
    }
}
