# The libraries of PACKAGES, as LIBRARIES for the linker. Loading shared ones would take a third of
# a small run, so each that has an archive is built in, unless SHARED_LIBRARIES is set.

# libelf for its licence, with the zlib that it loads; libsodium for its updates; libm is glibc's.
ALWAYS_SHARED := -lelf -lz -lsodium -lm -lpthread -lrt

archive = $(if $(SHARED_LIBRARIES),,$(filter /%,$(shell $(CC) -print-file-name=lib$1.a)))
built_in = $(or $(call archive,$1),$(call archive,$1_s),-l$1)
chosen = $(if $(filter-out $(ALWAYS_SHARED),$(filter -l%,$1)),$(call built_in,$(1:-l%=%)),$1)

LIBRARIES := -pthread -Wl,--as-needed $(if $(SHARED_LIBRARIES),,-static-libgcc) \
	$(foreach word,$(shell pkg-config --libs $(PACKAGES)),$(call chosen,$(word))) -liberty

# libzmq goes without Kerberos and multicast, and their eight libraries: see proto/wire/transport.c.
ifneq ($(call archive,zmq),)
ZMQ_LEFT_OUT := $(filter-out pgm_init pgm_shutdown,$(filter gss_% GSS_% Norm% NORM_% pgm_%, \
	$(sort $(shell nm -u $(call archive,zmq) 2>&-))))
LIBRARIES := -u transport_left_out $(LIBRARIES) -lsodium $(call archive,bsd) \
	$(patsubst %,-Xlinker --defsym=%=transport_left_out,$(filter-out %:,$(ZMQ_LEFT_OUT)))
endif
LIBRARIES += $(or $(call archive,stdc++),-l:libstdc++.so.6) -lm
