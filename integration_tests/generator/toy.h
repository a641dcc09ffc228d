/* A small API for the generator's tests. */
typedef struct toy_box *toy_handle;
typedef int toy_status;
enum { TOY_OK, TOY_ABSENT };

struct toy_size {
	int width;
	double scales[2];
};

toy_status toyOpen(const char *name, const struct toy_size *size, toy_handle *box);
toy_status toyFill(toy_handle box, unsigned count, const int values[], int result);
void toyVisit(toy_handle box, int (*visit)(int value, void *data), void *data);
