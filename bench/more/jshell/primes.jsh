boolean isPrime(int n) { return IntStream.range(2, n).noneMatch(d -> n % d == 0); }
System.out.println(IntStream.range(2, 40).filter(n -> isPrime(n)).boxed().toList())
/exit
