/* Takes each argument in turn: "start" and "stop" switch recording, "+NAME" and "-" open and close
 * a range, and any other is a command for bash. */
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <thapi.h>
#include <unistd.h>

static int run(char *command)
{
	char *words[] = { "bash", "-ec", command, NULL };
	int status = 1;
	pid_t child;

	if (!posix_spawnp(&child, words[0], NULL, NULL, words, environ))
		waitpid(child, &status, 0);
	return status;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (!strcmp(argv[i], "start"))
			thapi_start();
		else if (!strcmp(argv[i], "stop"))
			thapi_stop();
		else if (argv[i][0] == '+')
			thapi_range_push(argv[i] + 1);
		else if (argv[i][0] == '-')
			thapi_range_pop();
		else if (run(argv[i]))
			return 1;
	return 0;
}
