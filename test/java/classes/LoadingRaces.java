import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Threads that load a circle of classes, or resolve one constant, at the same time. */
public class LoadingRaces {
    static byte[] type(String name, boolean isInterface, String supertype) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        if (isInterface) writer.visit(V11, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, null, "java/lang/Object", new String[] {supertype});
        else writer.visit(V11, ACC_PUBLIC, name, null, supertype, null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "use", "()Ljava/lang/Object;", null, null);
        code.visitLdcInsn(Type.getObjectType("Wanted"));
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static byte[] plain(String name) { return type(name, false, "java/lang/Object"); }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static FutureTask<String> start(Callable<Object> action) {
        FutureTask<String> task = new FutureTask<>(() -> {
            try {
                return String.valueOf(action.call());
            } catch (InvocationTargetException e) {
                return e.getCause().toString();
            } catch (LinkageError e) {
                return e.getClass().getName();
            }
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Each thread holds the lock of its own class before any asks for the next. */
    static class Ring extends ClassLoader {
        static { registerAsParallelCapable(); }

        final int size;
        final boolean ofInterfaces;
        final CountDownLatch allBegun;

        Ring(int size, boolean ofInterfaces) {
            super(null);
            this.size = size;
            this.ofInterfaces = ofInterfaces;
            allBegun = new CountDownLatch(size);
        }

        @Override
        protected Class<?> findClass(String name) {
            allBegun.countDown();
            await(allBegun);
            byte[] bytes = type(name, ofInterfaces, "R" + (Integer.parseInt(name.substring(1)) + 1) % size);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static void circle(int size, boolean ofInterfaces) throws Exception {
        Ring ring = new Ring(size, ofInterfaces);
        List<FutureTask<String>> tasks = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            String name = "R" + i;
            tasks.add(start(() -> ring.loadClass(name)));
        }
        for (FutureTask<String> task : tasks) System.out.println("circle of " + size + ": " + task.get());
    }

    /** The first request for Wanted ends only after the second. Each may fail. */
    static class Unsteady extends ClassLoader {
        static { registerAsParallelCapable(); }

        final CountDownLatch firstBegun = new CountDownLatch(1), secondEnded = new CountDownLatch(1);
        final AtomicInteger requests = new AtomicInteger();
        final Error[] errors;

        Unsteady(Error... errors) {
            super(null);
            this.errors = errors;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.")) return super.loadClass(name, resolve);
            int request = name.equals("Wanted") ? requests.getAndIncrement() : errors.length;
            if (request == 0) {
                firstBegun.countDown();
                await(secondEnded);
            }
            if (request < errors.length && errors[request] != null) throw errors[request];
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, plain(name), 0, plain(name).length);
        }
    }

    static void constant(Error slowError, Error fastError) throws Exception {
        Unsteady loader = new Unsteady(slowError, fastError);
        java.lang.reflect.Method use = loader.loadClass("User").getMethod("use");
        FutureTask<String> slow = start(() -> use.invoke(null));
        await(loader.firstBegun);
        String fast = start(() -> use.invoke(null)).get();
        loader.secondEnded.countDown();
        System.out.println("fast " + fast + ", slow " + slow.get() + ", later " + start(() -> use.invoke(null)).get());
    }

    /** A loader that is not parallel-capable, and defines a class whenever it is asked. */
    static class Naive extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.startsWith("java.") ? super.loadClass(name, resolve) : defineClass(name, plain(name), 0, plain(name).length);
        }
    }

    static void askedOnce() throws Exception {
        Naive loader = new Naive();
        FutureTask<Object> waiter = new FutureTask<>(() -> Class.forName("Wanted", false, loader));
        synchronized (loader) {
            Thread thread = new Thread(waiter);
            thread.start();
            while (thread.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Class.forName("Wanted", false, loader);
        }
        System.out.println("after waiting for the loader: " + waiter.get());
    }

    public static void main(String[] args) throws Exception {
        for (int size : new int[] {1, 2, 3, 5}) circle(size, size == 3);
        constant(new ClassFormatError("slow"), null);
        constant(null, new ClassFormatError("fast"));
        constant(null, new VerifyError());
        constant(new VerifyError("slow"), new ClassFormatError("fast"));
        constant(null, new AssertionError("not for good"));
        askedOnce();
    }
}
