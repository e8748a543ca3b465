#!/bin/bash
# Checks that a program's own Inflater gives zlib's answers, wherever its calls part from those of training.
source "$(dirname "$0")/../runner/snapshots.sh"

source_file Main.java <<'END'
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

public class Main {
    static int piece;

    static int step(Inflater inflater, byte[] input, byte[] text, String change) throws DataFormatException {
        int read = (int) inflater.getBytesRead(), written = (int) inflater.getBytesWritten();
        if (inflater.needsInput() && !change.equals("late")) inflater.setInput(input, read, Math.min(piece, input.length - read));
        switch (change) {
        case "room": return inflater.inflate(text, written, 77);
        case "buffer": return inflater.inflate(ByteBuffer.allocateDirect(300));
        case "shorter": inflater.setInput(input, read, Math.min(9, input.length - read)); break;
        case "damage": input[Math.min(read + 20, input.length - 1)] ^= 0x55; break;
        case "later": input[Math.min(read + piece + 20, input.length - 1)] ^= 0x55; break;
        case "early": inflater.setInput(input, read, Math.min(inflater.getRemaining() + piece, input.length - read)); break;
        case "dictionary": inflater.setDictionary(new byte[100]); break;
        case "reset": inflater.reset(); inflater.setInput(input); written = 0; break;
        }
        return inflater.inflate(text, written, 300);
    }

    static void inflate(Inflater inflater, byte[] input, String change, int when) {
        byte[] text = new byte[20000];
        try {
            for (int i = 0; i < 40 && (!inflater.finished() || i <= when); i++)
                System.out.printf("%d/%d/%b%n", step(inflater, input, text, i == when ? change : ""), inflater.getRemaining(), inflater.finished());
        } catch (DataFormatException | IllegalArgumentException e) {
            System.out.println(e);
        }
        System.out.println(Arrays.hashCode(text) + " " + inflater.getAdler());
        inflater.end();
    }

    public static void main(String[] changes) throws Exception {
        new URLClassLoader(new URL[] {Path.of("main.jar").toUri().toURL()}, null).loadClass("Main");
        Deflater deflater = new Deflater(9, true);
        deflater.setInput(Files.readAllBytes(Path.of("Main.class")));
        deflater.finish();
        byte[] room = new byte[20000], input = Arrays.copyOf(room, deflater.deflate(room));
        for (int size : new int[] {input.length, 250}) {
            piece = size;
            inflate(new Inflater(true), input, "", 0);
            inflate(new Inflater(false), input, "", 0);
            for (String change : changes)
                for (int when : new int[] {0, 1, 2, 3, 4, 5, 39}) inflate(new Inflater(true), input.clone(), change, when);
        }
    }
}
END
compile -d . src/Main.java && pack main.jar Main.class
check 0 out "/true" -Xsnapshot:write=a.snap -cp main.jar Main
same all Main "" -cp main.jar Main none room buffer shorter damage later early late dictionary reset
finish
