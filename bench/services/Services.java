/** Times each VM service. Prints a line for each row whose name has the given pattern: name, tab, nanoseconds for one use. */
public class Services {
    static final int[] SIZES = {16, 4096};

    public static void main(String[] args) throws Throwable {
        Rows.select(args[0], Integer.parseInt(args[1]));
        Calls.run();
        Natives.run();
        Allocation.run();
        Stacks.run();
        Threads.run();
        Classes.run();
        for (int size : SIZES) {
            Allocation.run(size);
            Natives.run(size);
            Buffers.run(size);
            Texts.run(size);
            Codes.run(size);
        }
    }
}
