<list><item count="2">milk</item><item>stamps</item></list>
