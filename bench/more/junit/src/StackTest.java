import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Outcomes.class)
class StackTest {
    final Deque<String> stack = new ArrayDeque<>(List.of("top"));

    @Test void popsWhatWasPushed() { assertEquals("top", stack.pop()); }
    @Test void refusesNull() { assertThrows(NullPointerException.class, () -> stack.push(null)); }
}
