import re
counts = {}
for word in re.findall(r"\w+", "the tide comes in and the tide goes out"):
    counts[word] = counts.get(word, 0) + 1
for word, count in sorted(counts.items()):
    print "%s %d" % (word, count)
