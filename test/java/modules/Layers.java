// options: --add-opens java.base/java.lang=ALL-UNNAMED
import java.io.*;
import java.lang.module.*;
import java.lang.reflect.Method;
import java.util.*;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Linking follows readability and exports as they change, in layers made from two renamed classes. */
public class Layers {
    public static class User implements Runnable {
        @Override public void run() { Used.touch(); }
    }

    public static class Used {
        public static void touch() {}
    }

    /** Renames Layers$User to client/User and Layers$Used to server/Used, which are as long. */
    static class Renamer extends ClassLoader {
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream in = Layers.class.getResourceAsStream("Layers$" + name.substring(7) + ".class")) {
                byte[] bytes = new String(in.readAllBytes(), "ISO-8859-1").replace("Layers$User", "client/User")
                    .replace("Layers$Used", "server/Used").getBytes("ISO-8859-1");
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static ModuleLayer.Controller define(ClassLoader loader, ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> references = new TreeMap<>();
        for (ModuleDescriptor descriptor : descriptors)
            references.put(descriptor.name(), new ModuleReference(descriptor, null) {
                @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) { return Optional.ofNullable(references.get(name)); }
            @Override public Set<ModuleReference> findAll() { return Set.copyOf(references.values()); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), references.keySet());
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
    }

    static ModuleDescriptor.Builder client() { return ModuleDescriptor.newModule("c").exports("client"); }
    static ModuleDescriptor.Builder server() { return ModuleDescriptor.newModule("s").packages(Set.of("server")); }

    static void link(String title, java.util.function.Consumer<ModuleLayer.Controller> change, ModuleDescriptor.Builder... modules) throws Exception {
        ClassLoader loader = new Renamer();
        change.accept(define(loader, Arrays.stream(modules).map(m -> m.build()).toArray(ModuleDescriptor[]::new)));
        try {
            ((Runnable) loader.loadClass("client.User").getConstructor().newInstance()).run();
            System.out.println(title + ": linked");
        } catch (IllegalAccessError e) {
            System.out.println(title + ": " + e.getMessage().replaceAll("@0x\\w+", "@"));
        }
    }

    static Module in(ModuleLayer.Controller controller, String name) { return controller.layer().findModule(name).get(); }

    static void refuse(ClassLoader loader, ModuleDescriptor.Builder module) {
        try {
            define(loader, module.build());
        } catch (LayerInstantiationException e) {
            System.out.println(e.getMessage().replaceAll("@\\w+", "@"));
        }
    }

    public static void main(String[] args) throws Exception {
        link("exported", c -> {}, client().requires("s"), server().exports("server"));
        link("qualified", c -> {}, client().requires("s"), server().exports("server", Set.of("c")));
        link("not read", c -> {}, client(), server().exports("server"));
        link("read later", c -> c.addReads(in(c, "c"), in(c, "s")), client(), server().exports("server"));
        link("not exported", c -> {}, client().requires("s"), server());
        link("exported later", c -> c.addExports(in(c, "s"), "server", in(c, "c")), client().requires("s"), server());
        link("open", c -> {}, client().requires("s"), ModuleDescriptor.newOpenModule("s").packages(Set.of("server")));
        link("from unnamed", c -> {}, server());
        link("to unnamed", c -> {}, client());
        link("unnamed read later", c -> c.addReads(in(c, "c"), in(c, "c").getClassLoader().getUnnamedModule()), client());

        ClassLoader loader = new Renamer();
        define(loader, server().build());
        refuse(loader, ModuleDescriptor.newModule("s"));
        refuse(loader, ModuleDescriptor.newModule("t").packages(Set.of("server")));
        loader.loadClass("client.User");
        refuse(loader, client());
        refuse(loader, ModuleDescriptor.newModule("j").packages(Set.of("java.extra")));

        ClassWriter early = new ClassWriter(0);
        early.visit(Opcodes.V11, 0, "early/Bird", null, "java/lang/Object", null);
        Method define = ClassLoader.class.getDeclaredMethod("defineClass", String.class, byte[].class, int.class, int.class);
        define.setAccessible(true);
        define.invoke(Layers.class.getClassLoader(), null, early.toByteArray(), 0, early.toByteArray().length);
        refuse(Layers.class.getClassLoader(), ModuleDescriptor.newModule("late").packages(Set.of("early")));
    }
}
