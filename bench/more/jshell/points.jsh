record Point(int x, int y) {}
double length(Point p) { return scale() * Math.hypot(p.x(), p.y()); }
int scale() { return 1; }
var corner = new Point(3, 4)
System.out.println(corner + " " + length(corner))
int scale() { return 10; }
System.out.println(length(corner))
/exit
