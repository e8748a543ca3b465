@lombok.Data
public class Point {
    private int x, y;
}
