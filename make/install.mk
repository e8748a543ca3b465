# Installing, and the Debian package. PREFIX/lib/thaw has the layout of build/, and PREFIX/bin has links into it.

PREFIX ?= /usr/local
# Some shells leave a ~ after an equals sign as it is.
ifneq ($(filter ~%,$(firstword $(DESTDIR)$(PREFIX))),)
$(error Write $$HOME in place of the ~ in $(DESTDIR)$(PREFIX))
endif
ROOT = $(call quote,$(DESTDIR)$(PREFIX))
COMMANDS := thaw thaw-snapshot thaw-home thaw-pack
COMPLETIONS := share/bash-completion/completions

.PHONY: installable install uninstall deb
installable:
	@tools/packages install build bench
	@$(MAKE) -s -j$$(nproc) all $(SNAPSHOT_TOOL) $(PACK_TOOL) $(LIBJVM)

install: installable
	$(Q)install -D -t $(ROOT)/lib/thaw/bin $(COMMANDS:%=$(OUT)/bin/%)
	$(Q)install -D -m 444 -t $(ROOT)/lib/thaw/lib $(DEFAULT_SNAPSHOT) $(WARMUP) $(LIBJVM)
	$(Q)install -t $(ROOT)/lib/thaw/lib $(LINK_TOOL)
	$(Q)install -D -m 644 -t $(ROOT)/share/man/man1 $(COMMANDS:%=packaging/man/%.1)
	$(Q)install -D -m 644 -t $(ROOT)/share/doc/thaw README.md CHANGELOG.md
	$(Q)install -D -m 644 -t $(ROOT)/share/doc/thaw/docs docs/*.*
	$(Q)install -D -m 644 -t $(ROOT)/share/doc/thaw/docs/internals docs/internals/*
	$(Q)install -D -m 644 -t $(ROOT)/share/doc/thaw/examples examples/*
	$(Q)umask 022 && mkdir -p $(ROOT)/bin && $(ROOT)/lib/thaw/bin/thaw-home '$(JAVA_HOME)' $(ROOT)/lib/thaw/jdk
	@# Its owner can record in the snapshot that it matches the JDK, which spares everyone's starts that check.
	$(Q)$(ROOT)/lib/thaw/jdk/bin/java -Xsnapshot:restore=$(ROOT)/lib/thaw/lib/default.snapshot -version >/dev/null 2>&1 || true
	$(Q)for command in $(COMMANDS); do \
		ln -sf ../lib/thaw/bin/$$command $(ROOT)/bin/ && \
		install -D -m 644 packaging/completion.bash $(ROOT)/$(COMPLETIONS)/$$command || exit; \
	done

uninstall:
	$(Q)rm -rf $(ROOT)/lib/thaw $(ROOT)/share/doc/thaw
	$(Q)rm -f $(foreach name,$(COMMANDS),$(ROOT)/bin/$(name) $(ROOT)/share/man/man1/$(name).1 $(ROOT)/$(COMPLETIONS)/$(name))

# A later commit gives a higher version.
VERSION = $(shell sed -n 's/.* THAW_VERSION "\(.*\)"/\1/p' include/version.h)
DEB_VERSION ?= $(VERSION)+$(shell git rev-list --count HEAD 2>/dev/null || echo 0)
DEB_FOLDER ?= $(OUT)
DEB_PLACE = $(call quote,$(DEB_FOLDER))

deb:
	@tools/packages install build bench deb
	@rm -rf $(DEB_PLACE)/deb $(DEB_PLACE)/thaw_*_amd64.deb
	@$(MAKE) install PREFIX=/usr DESTDIR=$(DEB_PLACE)/deb/debian/thaw
	$(Q)packaging/make-deb $(DEB_PLACE)/deb '$(JAVA_HOME)' '$(DEB_VERSION)' $(DEB_PLACE)
