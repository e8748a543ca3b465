import java.util.*;

/** The random choices of a generator, which its seed decides. */
class Choices {
    final Random random;

    Choices(int seed) { random = new Random(seed); }

    <T> T any(List<T> choices) { return choices.get(random.nextInt(choices.size())); }
    String any(String... choices) { return any(List.of(choices)); }
}
