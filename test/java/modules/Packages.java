import java.lang.reflect.Proxy;
import java.util.*;

/** The boot loader lists only the packages that it can describe, which leaves out those of its proxies. */
public class Packages {
    public static void main(String[] args) {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
        System.out.println(Deprecated.class.getAnnotations().length);
        List<String> names = Arrays.stream(Package.getPackages()).map(Package::getName).toList();
        System.out.println(names.contains("java.lang.reflect") + " " + names.contains(proxy.getClass().getPackageName()));
    }
}
