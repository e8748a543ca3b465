import re

class Trip(object):
    def __init__(self, line):
        self.city, distance = re.match(r"(\w+):(\d+)", line).groups()
        self.distance = int(distance)

trips = [Trip(line) for line in "Oslo:480 Turku:165 Riga:310".split()]
for trip in sorted(trips, key=lambda trip: -trip.distance):
    print "%-6s %5.1f h" % (trip.city, trip.distance / 85.0)
