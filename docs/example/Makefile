CFLAGS = -O2

filter: main.o image.o pixel.o
	$(CC) $(CFLAGS) $^ -o $@

main.o image.o pixel.o: image.h

# Long enough for a profiler that takes samples.
.PHONY: workload
workload:
	for run in $$(seq 100); do ./filter > /dev/null; done
