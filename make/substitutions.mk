# make substitutions prints each row of vm/jdk/substitutions/table.def with the hash of its body in JDK, for review.
# make bench-safepoints measures how long a thread takes to reach one. ARGS is the inputs' size in MB, and a pattern.

JDK ?= $(JAVA_HOME)
SAFEPOINTS := $(OUT)/safepoints

.PHONY: substitutions bench-safepoints
substitutions: $(THAW)
	@JAVA_HOME='$(JDK)' $(THAW) -Xsnapshot:off --add-modules jdk.incubator.vector -verbose:substitutions --version

bench-safepoints:
	@tools/packages install build
	@$(MAKE) -s -j$$(nproc) all $(SAFEPOINTS)/libLongWork.so
	@bench/safepoints/run $(THAW) $(SAFEPOINTS) $(ARGS)

# Most of the natives are those of a test.
$(SAFEPOINTS)/libLongWork.so: test/java/intrinsics/LongWork.c test/java/intrinsics/LongWork.java \
		$(wildcard bench/safepoints/*.[cj]*) $(OUT)/flags
	$(Q)'$(JAVA_HOME)/bin/javac' -d $(@D) $(filter %.java,$^)
	$(Q)'$(JAVA_HOME)/bin/jar' --create --file $(@D)/safepoints.jar -C $(@D) LongWork.class \
		$$(cd $(@D) && printf -- '-C $(@D) %s ' Safepoints*.class)
	$(Q)$(CC) $(CPPFLAGS) $(WARNINGS) -Wno-missing-prototypes -O2 -shared -fPIC -o $@ $(filter %.c,$^)
