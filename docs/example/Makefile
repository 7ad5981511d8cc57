CFLAGS = -O2

filter: main.o image.o pixel.o
	$(CC) $(CFLAGS) $^ -o $@

main.o image.o pixel.o: image.h
