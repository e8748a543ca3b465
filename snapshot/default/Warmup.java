import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.math.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.jar.*;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.*;

/**
 * Trains the default snapshot: uses, once each, what programs commonly use from java.base. The snapshot keeps the
 * classes that this loads and code for the methods that it runs. It prints nothing and opens no connection.
 */
public class Warmup {
    enum Color { RED, GREEN, BLUE }

    record Item(String name, Color color, int count, double price) implements Serializable {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface Label {
        String value();
        Color color() default Color.RED;
        int[] sizes() default {1, 2};
        Class<?> type() default Object.class;
    }

    @Label("plugin")
    public static class Plugin implements Supplier<String> {
        static int instances;
        volatile int state;
        List<? extends Map<String, int[]>> table;

        public Plugin() { instances++; }

        @Label(value = "get", color = Color.BLUE)
        @Override
        public String get() { return "plugin"; }
    }

    static final List<Item> ITEMS = IntStream.range(0, 80)
        .mapToObj(i -> new Item("item" + i * 37 % 80, Color.values()[i % 3], i % 7, i * 1.25)).toList();

    static final PrintStream NOWHERE = new PrintStream(OutputStream.nullOutputStream(), true);

    /** Printing a value also trains its toString. */
    static void use(Object... values) {
        for (Object value : values) NOWHERE.println(value);
    }

    public static void main(String[] args) throws Throwable {
        Path folder = Files.createTempDirectory("warmup");
        try {
            files(folder);
            classLoading(folder);
        } finally {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
        console();
        strings();
        numbers();
        collections();
        streams();
        regularExpressions();
        formatting();
        time();
        buffersAndStreams();
        concurrency();
        reflection();
        methodHandles();
        exceptions();
        environment();
        System.exit(0);
    }

    static void console() {
        System.out.print("");
        System.out.printf("");
        System.out.flush();
        System.err.print("");
        NOWHERE.println("text");
        NOWHERE.println(1);
        NOWHERE.println(1L);
        NOWHERE.println(1.5);
        NOWHERE.println();
        try (Scanner scanner = new Scanner(new ByteArrayInputStream("12 word\nline\n".getBytes()))) {
            use(scanner.nextInt(), scanner.next(), scanner.nextLine(), scanner.hasNextLine());
        }
    }

    static void strings() {
        for (String text : List.of(" Plain text, two parts ", " Gr\u00fc\u00dfe, \u20ac parts ")) {
            use(text.trim(), text.strip(), text.toUpperCase(), text.toLowerCase(Locale.ROOT), text.substring(1, 4),
                text.indexOf(','), text.lastIndexOf("parts"), text.contains("text"), text.startsWith(" P"),
                text.endsWith("s "), text.replace('a', 'b'), text.replace("parts", "halves"), text.repeat(2),
                text.compareTo("a"), text.equalsIgnoreCase(text.toUpperCase()), text.compareToIgnoreCase(" p"),
                text.isBlank(), text.hashCode(), text.concat("!").intern(), String.join("|", text.split(",")),
                new String(text.toCharArray()), text.chars().filter(Character::isLetterOrDigit).count(),
                text.codePoints().filter(Character::isJavaIdentifierPart).count(), text.lines().toList(),
                new StringTokenizer(text).nextToken(), new StringBuffer(text).append(1).append('c'),
                new StringBuilder(text).append(1L).append(true).append(0.5f).insert(0, "x").deleteCharAt(1).reverse(),
                text + 1 + 'c' + 2L + 0.5 + true + Color.valueOf("RED"));
            for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1,
                                           StandardCharsets.US_ASCII, Charset.forName("UTF-16")))
                use(new String(text.getBytes(charset), charset), charset.decode(charset.encode(text)));
        }
    }

    static void numbers() throws NoSuchAlgorithmException {
        use(Integer.parseInt("-123"), Long.parseLong("123456789012"), Double.parseDouble("1.25e-3"),
            Float.parseFloat("2.5"), Boolean.parseBoolean("true"), Integer.toHexString(255), Long.toString(255, 36),
            (short) 1, (byte) 1, 'c', Math.pow(2, 0.5), Math.log(3), Math.sin(1), Math.round(2.5), Math.floor(2.5),
            Math.floorMod(-1, 3), new Random(1).nextDouble(), ThreadLocalRandom.current().nextInt(9));
        BigDecimal price = new BigDecimal("1234.5678").multiply(BigDecimal.valueOf(1.19)).add(BigDecimal.TEN);
        use(price.setScale(2, RoundingMode.HALF_EVEN), price.divide(BigDecimal.valueOf(7), MathContext.DECIMAL128),
            price.subtract(BigDecimal.ONE).stripTrailingZeros().toPlainString(), price.compareTo(BigDecimal.ZERO),
            price.doubleValue(), new BigInteger("123456789012345678901234567890").pow(3).mod(BigInteger.TEN.pow(25)));
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(new byte[100]);
        use(HexFormat.of().formatHex(digest), Base64.getDecoder().decode(Base64.getEncoder().encodeToString(digest)),
            UUID.nameUUIDFromBytes(digest), UUID.randomUUID());
    }

    static void collections() {
        for (Collection<String> names : List.<Collection<String>>of(new ArrayList<>(), new LinkedList<>(),
                 new ArrayDeque<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(), new PriorityQueue<>(),
                 new Stack<>(), new CopyOnWriteArrayList<>(), new CopyOnWriteArraySet<>(), new ConcurrentLinkedQueue<>(),
                 new LinkedBlockingQueue<>(), ConcurrentHashMap.newKeySet(), Collections.newSetFromMap(new HashMap<>()),
                 Collections.synchronizedList(new ArrayList<>()))) {
            for (Item item : ITEMS.subList(0, 20)) names.add(item.name());
            use(names.contains("item0"), names.remove("item37"), names.removeIf(name -> name.endsWith("1")),
                names.addAll(Arrays.asList("a", "b")), names.toArray(new String[0]), names.stream().findFirst(),
                Collections.unmodifiableCollection(names), List.copyOf(names), Set.copyOf(names), names.hashCode());
            names.forEach(Warmup::use);
            names.clear();
        }
        for (Map<String, Integer> counts : List.<Map<String, Integer>>of(new HashMap<>(), new LinkedHashMap<>(),
                 new TreeMap<>(), new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>(), new Hashtable<>(),
                 new IdentityHashMap<>(), new WeakHashMap<>(), Collections.synchronizedMap(new HashMap<>()))) {
            for (Item item : ITEMS.subList(0, 30)) counts.put(item.name(), item.count());
            use(counts.merge("a", 1, Integer::sum), counts.computeIfAbsent("b", String::length), counts.get("a"),
                counts.getOrDefault("c", 0), counts.putIfAbsent("c", 2), counts.containsKey("d"), counts.remove("b"),
                counts.keySet(), counts.values(), counts.entrySet(), counts.equals(new HashMap<>(counts)),
                Collections.unmodifiableMap(counts).entrySet().iterator().next(), Map.copyOf(counts));
            counts.forEach(Warmup::use);
        }
        List<Item> items = new ArrayList<>(ITEMS);
        items.sort(Comparator.comparing(Item::color).thenComparingInt(Item::count).thenComparing(Item::name).reversed());
        Collections.reverse(items);
        int[] counts = items.stream().mapToInt(Item::count).toArray();
        String[] names = items.stream().map(Item::name).toArray(String[]::new);
        Arrays.sort(counts);
        Arrays.sort(names);
        BitSet bits = new BitSet();
        bits.set(70);
        use(Arrays.binarySearch(counts, 3), Arrays.toString(counts), Arrays.equals(counts, Arrays.copyOf(counts, 80)),
            Arrays.hashCode(names), Objects.hash(1, "a"), bits, EnumSet.allOf(Color.class), EnumSet.of(Color.RED),
            new EnumMap<>(Map.of(Color.RED, 1, Color.BLUE, 2)), Collections.singletonList(1), Collections.singleton(1),
            Collections.singletonMap(1, 2), Collections.emptyMap(), Collections.emptyIterator().hasNext(),
            Collections.unmodifiableList(items).subList(0, 2), new HashSet<>(items).contains(ITEMS.get(1)));
    }

    static void streams() {
        use(ITEMS.stream().filter(item -> item.count() > 1).map(Item::name).distinct().sorted().skip(1).limit(5)
                .collect(Collectors.joining(", ")),
            ITEMS.stream().collect(Collectors.groupingBy(Item::color, Collectors.counting())),
            ITEMS.stream().collect(Collectors.groupingBy(Item::count, TreeMap::new,
                                                         Collectors.mapping(Item::name, Collectors.toList()))),
            ITEMS.stream().collect(Collectors.partitioningBy(item -> item.count() > 3, Collectors.toSet())).size(),
            ITEMS.stream().collect(Collectors.toMap(Item::color, Item::count, Integer::sum, LinkedHashMap::new)),
            ITEMS.stream().collect(Collectors.toMap(Item::name, Function.identity())).entrySet().stream()
                .max(Map.Entry.comparingByKey()).map(Map.Entry::getValue).orElseThrow(),
            ITEMS.stream().mapToDouble(Item::price).summaryStatistics(), ITEMS.stream().mapToLong(Item::count).sum(),
            ITEMS.stream().mapToInt(Item::count).average(), ITEMS.stream().anyMatch(item -> item.price() > 9),
            ITEMS.stream().flatMap(item -> Stream.of(item.count(), 1)).reduce(0, Integer::sum),
            Stream.concat(Stream.of(1), Stream.iterate(1, i -> i * 2).limit(4)).toList(),
            IntStream.rangeClosed(1, 9).map(i -> i * i).boxed().collect(Collectors.toCollection(ArrayList::new)),
            Optional.of("a").filter(Predicate.not(String::isEmpty)).orElseGet(String::new));
    }

    static void regularExpressions() {
        Matcher matcher = Pattern.compile("^(?<key>[a-z_][\\w.-]*)\\s*[=:]\\s*(\"[^\"]*\"|\\d{1,9}(?:\\.\\d+)?|.+?)$",
                                          Pattern.MULTILINE | Pattern.CASE_INSENSITIVE).matcher("a = 1.5\nB: \"x\"\nc=y z");
        while (matcher.find()) use(matcher.group("key"), matcher.group(2), matcher.start());
        use("one  two\tthree".split("\\s+"), "camelCase".replaceAll("(?<=\\p{Lower})(\\p{Upper})", "_$1"),
            "ababc".matches("(ab)*c\\b"), "a.b".replaceFirst(Pattern.quote("."), "-"), "key".matches("key|value"));
    }

    static void formatting() throws ParseException {
        use(String.format("%d %5s %-5s %08.3f %,d %x %c %b %e%n", 1, "a", "b", 1.5, 1234567L, 255, 'c', true, 1e9),
            String.format(Locale.ROOT, "%.2f", BigDecimal.TEN), new DecimalFormat("#,##0.00").format(1234.5),
            NumberFormat.getInstance().parse("12"), MessageFormat.format("{0} of {1}", "one", 2),
            Locale.forLanguageTag("en-US").toLanguageTag());
    }

    static void time() throws ParseException {
        ZonedDateTime now = ZonedDateTime.now();
        LocalDate date = LocalDate.parse("2020-02-29");
        use(now, now.withZoneSameInstant(ZoneId.of("Europe/Paris")).plusDays(1).toOffsetDateTime(), Instant.now(),
            Instant.parse("2020-02-29T12:00:00Z").toEpochMilli(), LocalDateTime.now().truncatedTo(ChronoUnit.SECONDS),
            DateTimeFormatter.ofPattern("EEE d MMM yyyy HH:mm:ss.SSS").format(now), date.getDayOfWeek(),
            now.format(DateTimeFormatter.ISO_OFFSET_DATE_TIME), Duration.between(now, now.plusMinutes(90)),
            Period.between(date, date.plusMonths(13)), Calendar.getInstance().get(Calendar.YEAR), new Date());
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss");
        use(format.parse(format.format(new Date())).getTime());
    }

    static void files(Path folder) throws IOException {
        Path path = Files.createDirectories(folder.resolve("a/b")).resolve("notes.txt");
        Files.writeString(path, "key=value\n");
        Files.write(path, List.of("other=1"), StandardOpenOption.APPEND);
        try (BufferedWriter writer = Files.newBufferedWriter(path.resolveSibling("new.txt"))) {
            writer.write("text");
            writer.newLine();
        }
        try (Stream<String> lines = Files.lines(path); Stream<Path> entries = Files.list(path.getParent());
             InputStream input = Files.newInputStream(path); FileChannel channel = FileChannel.open(path)) {
            Properties properties = new Properties();
            properties.load(input);
            use(lines.count(), entries.toList(), properties.stringPropertyNames(), channel.read(ByteBuffer.allocate(4)),
                channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()).get());
        }
        use(Files.readString(path), Files.readAllLines(path), Files.exists(path), Files.isDirectory(path),
            Files.readAttributes(path, BasicFileAttributes.class).lastModifiedTime(), path.toRealPath().toUri(),
            folder.relativize(path).normalize(), Files.walkFileTree(folder, new SimpleFileVisitor<>() {}));
        Files.delete(Files.move(Files.copy(path, folder.resolve("copy")), folder.resolve("moved")));

        File file = new File(folder.toFile(), "old.txt");
        try (PrintWriter writer = new PrintWriter(new FileWriter(file))) {
            writer.println("line");
        }
        try (BufferedReader reader = new BufferedReader(new FileReader(file));
             RandomAccessFile random = new RandomAccessFile(file, "r")) {
            use(reader.readLine(), random.readInt(), file.length(), file.getCanonicalFile().getParentFile().listFiles());
        }
    }

    static void buffersAndStreams() throws IOException, ClassNotFoundException {
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(32), ByteBuffer.allocateDirect(32))) {
            buffer.putInt(1).putLong(2).putShort((short) 3).put(new byte[8]).flip();
            use(buffer.getInt(), buffer.getLong(), buffer.getShort(), buffer.slice().get(new byte[8]));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(new GZIPOutputStream(bytes))) {
            output.writeUTF("items");
            output.writeObject(new ArrayList<>(ITEMS.subList(0, 2)));
        }
        try (ObjectInputStream input = new ObjectInputStream(
                 new BufferedInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()))))) {
            use(input.readUTF(), input.readObject(), new StringReader("text").transferTo(new StringWriter()));
        }
    }

    /** Loads a service from a jar and from a folder, as the application loader and plug-in loaders do. */
    static void classLoading(Path folder) throws IOException, ClassNotFoundException {
        String classFile = Plugin.class.getName() + ".class";
        Map<String, byte[]> files = new TreeMap<>();
        try (InputStream input = Warmup.class.getResourceAsStream(classFile)) {
            files.put(classFile, input.readAllBytes());
        }
        files.put("META-INF/services/" + Supplier.class.getName(), Plugin.class.getName().getBytes());
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, "absent.jar");
        manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
        Path jar = folder.resolve("plugin.jar"), classes = folder.resolve("classes");
        try (JarOutputStream output = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                output.putNextEntry(new JarEntry(file.getKey()));
                output.write(file.getValue());
                Files.createDirectories(classes.resolve(file.getKey()).getParent());
                Files.write(classes.resolve(file.getKey()), file.getValue());
            }
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            use(file.getManifest().getMainAttributes().getValue("Main-Class"), Collections.list(file.entries()));
        }
        for (Path entry : List.of(jar, classes)) {
            URL[] path = {entry.toUri().toURL()};
            try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
                for (Supplier<?> plugin : ServiceLoader.load(Supplier.class, loader)) use(plugin.get());
                Class<?> plugin = Class.forName(Plugin.class.getName(), true, loader);
                use(plugin.getProtectionDomain().getCodeSource(), plugin.getPackage(), loader.getResource("absent"));
            }
        }
    }

    static void concurrency() throws InterruptedException, ExecutionException {
        Thread thread = new Thread(() -> use(ThreadLocal.withInitial(() -> 1).get()), "worker");
        thread.setDaemon(true);
        thread.start();
        thread.join();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch latch = new CountDownLatch(1);
        timer.schedule(latch::countDown, 1, TimeUnit.MILLISECONDS);
        latch.await();
        use(pool.submit(() -> 1).get(), CompletableFuture.supplyAsync(() -> 1, pool).thenApply(i -> i + 1)
                .thenCompose(CompletableFuture::completedFuture).join(),
            ForkJoinPool.commonPool().submit(() -> 1).get(), ITEMS.parallelStream().map(Item::count).toList());
        for (ExecutorService service : List.of(pool, timer)) {
            service.shutdown();
            service.awaitTermination(1, TimeUnit.MINUTES);
        }
        ReadWriteLock readWrite = new ReentrantReadWriteLock();
        for (Lock lock : List.of(new ReentrantLock(), readWrite.readLock(), readWrite.writeLock())) {
            lock.lock();
            lock.unlock();
        }
        LongAdder adder = new LongAdder();
        adder.increment();
        use(adder, new AtomicInteger().incrementAndGet(), new AtomicLong().addAndGet(2), new Semaphore(1).tryAcquire(),
            new AtomicBoolean().compareAndSet(false, true), new AtomicReference<>("a").updateAndGet(String::trim),
            new AtomicReferenceArray<>(1).getAndSet(0, "a"),
            AtomicIntegerFieldUpdater.newUpdater(Plugin.class, "state").incrementAndGet(new Plugin()));
    }

    static void reflection() throws ReflectiveOperationException {
        Plugin plugin = Plugin.class.getConstructor().newInstance();
        Method get = Plugin.class.getMethod("get");
        for (Field field : Plugin.class.getDeclaredFields()) {
            field.setAccessible(true);
            field.set(plugin, field.get(plugin));
            use(field, field.getGenericType(), field.getAnnotations());
        }
        use(get, get.invoke(plugin), get.getParameters(), get.getAnnotation(Label.class).color(),
            Plugin.class.getAnnotation(Label.class), Plugin.class.getGenericInterfaces(), Plugin.class.getMethods(),
            Plugin.class.getSimpleName(), Plugin.class.getCanonicalName(), Item.class.getRecordComponents(),
            Array.newInstance(String.class, 1), Plugin.class.getModule(), ModuleLayer.boot().findModule("java.base"));
        Supplier<?> proxy = (Supplier<?>) java.lang.reflect.Proxy.newProxyInstance(Warmup.class.getClassLoader(),
            new Class<?>[] {Supplier.class}, (self, method, arguments) -> method.invoke(plugin, arguments));
        use(proxy.get());
    }

    static void methodHandles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle concat = lookup.findVirtual(String.class, "concat", MethodType.methodType(String.class, String.class));
        MethodHandle isEmpty = lookup.unreflect(String.class.getMethod("isEmpty"));
        MethodHandle prefix = concat.bindTo("a"), suffix = MethodHandles.insertArguments(concat, 1, "b");
        CallSite site = new MutableCallSite(MethodHandles.guardWithTest(isEmpty, prefix, suffix));
        Plugin plugin = (Plugin) lookup.findConstructor(Plugin.class, MethodType.methodType(void.class)).invoke();
        VarHandle state = lookup.findVarHandle(Plugin.class, "state", int.class);
        use((String) site.dynamicInvoker().invokeExact("c"), concat.invokeWithArguments("a", "b"),
            MethodHandles.dropArguments(MethodHandles.filterReturnValue(prefix, isEmpty), 0, int.class).invoke(1, "b"),
            lookup.findGetter(Plugin.class, "state", int.class).invoke(plugin), state.compareAndSet(plugin, 0, 1),
            ((Supplier<String> & Serializable) () -> "serializable").get());
    }

    static void exceptions() {
        for (Callable<?> failing : List.<Callable<?>>of(() -> Integer.parseInt("x"), () -> ITEMS.get(-1),
                 () -> new Plugin().table.size(), () -> Class.forName("absent.Type"), () -> Plugin.class.getMethod("no"),
                 () -> new FileInputStream(""), () -> Files.size(Path.of("absent/file")), () -> ITEMS.remove(0))) {
            try {
                failing.call();
            } catch (Exception e) {
                new IllegalStateException(e.getMessage(), e).printStackTrace(NOWHERE);
            }
        }
        use(Thread.currentThread().getStackTrace(), StackWalker.getInstance().walk(Stream::findFirst));
    }

    @SuppressWarnings("removal")
    static void environment() throws IOException {
        Runtime runtime = Runtime.getRuntime();
        runtime.addShutdownHook(new Thread(() -> use("done")));
        use(System.getenv("HOME"), System.getenv().size(), Boolean.getBoolean("absent"), Runtime.version(),
            runtime.availableProcessors(), runtime.maxMemory(), URI.create("file:/a/b?c=d").resolve("../e").toURL(),
            URLDecoder.decode(URLEncoder.encode("a b&c", "UTF-8"), "UTF-8"), InetAddress.getLoopbackAddress(),
            AccessController.doPrivileged((PrivilegedAction<String>) () -> System.getProperty("user.dir")),
            new WeakReference<>(runtime, new ReferenceQueue<>()).get(), new SoftReference<>(runtime).get());
    }
}
