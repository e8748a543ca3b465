import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Random bytes, checksums, digests, Base64 and ciphers agree with the library's at many lengths, starts and overlaps. */
public class Codes {
    interface Case { Object run(int length) throws Exception; }

    static final byte[] BYTES = new byte[4000];
    static final int GCM_TAG = 16;

    static void each(String name, int step, Case body) {
        long hash = 0;
        for (int length = 0; length < 2000; length += step * (length < 40 ? 1 : length / 3 / step + 1)) {
            Object result;
            try {
                result = body.run(length);
            } catch (Exception e) {
                result = e.toString();
            }
            hash = hash * 1000003 + Arrays.deepHashCode(new Object[] {result});
        }
        System.out.println(name + " " + hash);
    }

    static void checksums() {
        ByteBuffer direct = ByteBuffer.allocateDirect(BYTES.length).put(BYTES);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            each(sum.getClass().getSimpleName(), 1, n -> {
                sum.update(BYTES, n % 9, n);
                sum.update(n);
                sum.update(direct.clear().position(n % 7).limit(n % 7 + n));
                return sum.getValue();
            });
        }
    }

    static void digests() throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256", "SHA3-256", "SHA3-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            each(name, 5, n -> {
                digest.update(BYTES, n % 9, n);
                return digest.digest(Arrays.copyOf(BYTES, n / 2));
            });
        }
    }

    static void base64(String name, Base64.Encoder encoder, Base64.Decoder decoder) {
        each(name + " encoding", 1, n -> encoder.encode(ByteBuffer.wrap(BYTES, n % 5, n)).array());
        each(name + " decoding", 1, n -> {
            byte[] target = Arrays.copyOf(BYTES, n + 20);
            return new Object[] {decoder.decode(encoder.encode(Arrays.copyOfRange(BYTES, n, 2 * n)), target), target};
        });
        List<Object> outcomes = new ArrayList<>();
        for (int letter = 0; letter < 256; letter++) {
            byte[] text = encoder.encode(Arrays.copyOf(BYTES, 33));
            text[letter % text.length] = (byte) letter;
            try {
                outcomes.add(Arrays.hashCode(decoder.decode(text)));
            } catch (IllegalArgumentException e) {
                outcomes.add(e.getMessage());
            }
        }
        System.out.println(name + " with each byte " + outcomes.hashCode());
    }

    /** The counter's low half is about to overflow, and at some lengths its high half too. */
    static void start(Cipher cipher, int direction, int keySize, int n) throws Exception {
        String[] name = cipher.getAlgorithm().split("/");
        SecretKeySpec key = new SecretKeySpec(BYTES, n % 3, keySize, name[0]);
        byte[] iv = new byte[cipher.getBlockSize()];
        Arrays.fill(iv, n % 2 * 5, iv.length, (byte) -1);
        iv[iv.length - 1] -= n % 11;
        cipher.init(direction, key, name[1].equals("ECB") ? null
            : name[1].equals("GCM") ? new GCMParameterSpec(8 * GCM_TAG, BYTES, n, 12) : new IvParameterSpec(iv));
        if (name[1].equals("GCM")) cipher.updateAAD(BYTES, 1, n / 2);
    }

    /** Encrypts in two parts, and then decrypts within one array, moving the text back, on or not at all. */
    static void cipher(String name, int keySize) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        each(name + " " + keySize, 7, n -> {
            start(cipher, Cipher.ENCRYPT_MODE, keySize, n);
            byte[] text = new byte[n + 100];
            int size = cipher.update(BYTES, 3, n / 3, text, 20);
            size += cipher.doFinal(BYTES, 3 + n / 3, n - n / 3, text, 20 + size);
            byte[] encrypted = text.clone();
            start(cipher, Cipher.DECRYPT_MODE, keySize, n);
            int target = 20 + 9 * (n % 5 - 2), length = cipher.doFinal(text, 20, size, text, target);
            if (!Arrays.equals(text, target, target + length, BYTES, 3, 3 + n)) System.out.println(name + " garbled " + n);
            return encrypted;
        });
    }

    /** In pieces of many sizes. The plain cipher's counter is about to wrap at some lengths. */
    static void chaCha(String name) {
        each(name, 7, n -> {
            Cipher cipher = Cipher.getInstance(name);
            byte[] nonce = Arrays.copyOfRange(BYTES, n, n + 12), text = n % 4 == 0 ? new byte[3 * n] : Arrays.copyOf(BYTES, 3 * n);
            if (n % 8 == 0) Arrays.fill(text, (byte) -1);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(BYTES, n, 32, "ChaCha20"),
                name.equals("ChaCha20") ? new ChaCha20ParameterSpec(nonce, n % 2 == 0 ? n : -2 - n / 20) : new IvParameterSpec(nonce));
            byte[] out = new byte[text.length + 16];
            int done = 0;
            for (int size = 1; done + size < text.length; done += size, size += n % 3 * size + 5) cipher.update(text, done, size, out, done);
            cipher.doFinal(text, done, text.length - done, out, done);
            return out;
        });
    }

    @SuppressWarnings("serial")
    static void randomBytes() {
        Random plain = new Random(7), changed = new Random(7) {
            @Override protected int next(int bits) { return ~super.next(bits); }
        };
        for (Random random : List.of(plain, changed)) {
            each("nextBytes", 1, n -> {
                byte[] bytes = new byte[n];
                random.nextBytes(bytes);
                return new Object[] {bytes, random.nextLong()};
            });
        }
    }

    public static void main(String[] args) throws Exception {
        new Random(1).nextBytes(BYTES);
        randomBytes();
        checksums();
        digests();
        base64("Base64", Base64.getEncoder(), Base64.getDecoder());
        base64("URL", Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
        base64("MIME", Base64.getMimeEncoder(), Base64.getMimeDecoder());
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding", "CFB/NoPadding"))
            for (int keySize = 16; keySize <= 32; keySize += 8) cipher("AES/" + mode, keySize);
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding")) cipher("Blowfish/" + mode, 8);
        chaCha("ChaCha20");
        chaCha("ChaCha20-Poly1305");
    }
}
