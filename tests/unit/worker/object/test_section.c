#include "proto/base/file.h"
#include "tests/unit/unit.h"
#include "worker/object/section.h"

#include <sys/mman.h>
#include <unistd.h>

enum { FILE_SIZE = 5 * IMAGE_BLOCK + 17, MEMBER_START = 1001, SECTION_START = 333 };

// Strings of up to several blocks.
static int make_file(struct buffer *content)
{
    uint64_t seed = 0;
    for (size_t i = 0; i < FILE_SIZE; i++)
        buffer_add_byte(content, i % 70001 == 70000 ? 0 : (uint8_t)(1 + random_below(&seed, 255)));
    int fd = memfd_create("image", 0);
    assert_true(file_write(fd, buffer_bytes(content), &(struct error){0}));
    return fd;
}

TEST(reads_across_blocks_give_the_files_bytes)
{
    struct buffer content = {0};
    int fd = make_file(&content);
    uint64_t seed = 1, size = FILE_SIZE - MEMBER_START - SECTION_START - 5;
    const char *stored = content.data + MEMBER_START + SECTION_START;
    for (int round = 0; round < 300; round++) {
        struct image image;
        image_open(&image, fd, MEMBER_START, FILE_SIZE - MEMBER_START);
        struct section section = section_in_image(".s", &image, SECTION_START, size, false);
        for (int read = 0; read < 3; read++) {
            struct error err = {0};
            uint64_t offset = random_below(&seed, size), length = random_below(&seed, 50000);
            struct cursor c = section_at(&section, offset, 1, &err);
            section_need(&section, &c, length);
            struct bytes got = cursor_bytes(&c, length);
            assert_int_equal(section_ok(&section, &err), offset + length <= size);
            assert_memory_equal(got.data, stored + offset, got.size);

            err = (struct error){0};
            offset = random_below(&seed, size);
            got = section_string_at(&section, offset, &err);
            if (memchr(stored + offset, 0, size - offset))
                assert_true(bytes_equal(got, bytes_of(stored + offset)));
            else
                assert_string_equal(err.what, "in section .s: cut short inside a string");
        }
        image_close(&image);
    }
    close(fd);
    buffer_free(&content);
}

TEST(a_file_that_shrinks_is_an_error)
{
    struct buffer content = {0};
    int fd = make_file(&content);
    struct image image;
    image_open(&image, fd, 0, FILE_SIZE);
    struct section section = section_in_image(".s", &image, 0, FILE_SIZE, false);
    assert_int_equal(ftruncate(fd, IMAGE_BLOCK), 0);
    struct error err = {0};
    assert_int_equal(section_string_at(&section, 0, &err).size, 0);
    assert_non_null(strstr(err.what, "shrank"));
    image_close(&image);
    close(fd);
    buffer_free(&content);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_across_blocks_give_the_files_bytes),
        cmocka_unit_test(a_file_that_shrinks_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
