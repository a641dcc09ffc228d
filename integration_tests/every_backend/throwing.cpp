// Exceptions, for the C of leaving.c.
extern "C" void throw_one()
{
	throw 1;
}

extern "C" void catch_from(void (*function)())
{
	try {
		function();
	} catch (int) {
		return;
	}
}
