// A child runs in a process group of its own while weft waits with its signals blocked, so that
// whatever ends the wait, the whole group can be stopped first.
#include "support/process.h"

#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_MILLISECONDS = 1000 };

typedef struct {
  pid_t id;
  int output, errors;
  uint32_t index; // of its command, where there are several
} Child;

typedef VECTOR(Child) ChildVector;

void command_add(Arena *arena, Command *command, ...) {
  va_list words;
  va_start(words, command);
  for (const char *word; (word = va_arg(words, const char *));)
    PUSH(arena, &command->words, word);
  va_end(words);
}

const char *program_find(Arena *arena, const char *directory, const char *name) {
  if (strchr(name, '/'))
    return access(name, X_OK) == 0 ? name : NULL;
  const char *path = getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin";
  StringVector folders =
      text_split(arena, directory ? text_format(arena, "%s:%s", directory, path) : path, ":");
  FOR_EACH (folder, folders) {
    const char *program = path_join(arena, **folder ? *folder : ".", name);
    if (access(program, X_OK) == 0 && !is_directory(program))
      return program;
  }
  return NULL;
}

void program_require(Arena *arena, const char *name, const char *package) {
  if (!program_find(arena, NULL, name))
    fail_at(NOWHERE, "cannot find the program %s\ninstall it: sudo apt-get install %s", name,
            package);
}

static int checked(int result) {
  if (result < 0)
    fail_at(NOWHERE, "cannot start another program: %s", strerror(errno));
  return result;
}

// The end of a child, the timeout, and those requests to stop that are not being ignored.
static sigset_t awaited_signals(void) {
  static const int requests[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGALRM);
  for (size_t index = 0; index < COUNT_OF(requests); index++) {
    struct sigaction action;
    if (sigaction(requests[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, requests[index]);
  }
  return signals;
}

sigset_t hold_requests_to_stop(void) {
  sigset_t signals = awaited_signals(), earlier;
  sigprocmask(SIG_BLOCK, &signals, &earlier);
  return earlier;
}

void release_requests_to_stop(sigset_t earlier) { sigprocmask(SIG_SETMASK, &earlier, NULL); }

// Returns only if that fails.
static void become(const Command *command, char *const *words, int output, int errors) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM); // for when weft is killed outright
  signal(SIGTTOU, SIG_IGN);         // the group is in the terminal's background
  signal(SIGXFSZ, SIG_DFL);         // since some programs take no notice of a failed write
  if (command->processor_seconds)
    setrlimit(RLIMIT_CPU, &(struct rlimit){command->processor_seconds, command->processor_seconds});
  if (command->temporary_directory) {
    setenv("TMPDIR", command->temporary_directory, true);
    unsetenv("TMP"); // which Icarus would prefer
  }
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  output = command->drops_output ? nothing : output;
  if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
      (command->shows_output || dup2(output, STDOUT_FILENO) >= 0) &&
      (command->shows_errors || dup2(errors, STDERR_FILENO) >= 0) &&
      (!command->directory || chdir(command->directory) == 0))
    execvp(words[0], words);
}

static pid_t start(Arena *arena, const Command *command, int output, int errors) {
  char **words = NEW_ARRAY(arena, char *, command->words.count + 1);
  memcpy((void *)words, (const void *)command->words.items, command->words.count * sizeof *words);
  int report[2]; // closes unwritten when the program starts
  checked(pipe2(report, O_CLOEXEC));
  fflush(stdout);
  pid_t child = checked(fork());
  int error = 0;
  if (child == 0) {
    become(command, words, output, errors);
    error = errno;
    _exit(write(report[1], &error, sizeof error) < 0);
  }
  close(report[1]);
  bool has_failed = read(report[0], &error, sizeof error) > 0;
  close(report[0]);
  if (!has_failed)
    return child;
  waitpid(child, NULL, 0);
  if (command->package)
    program_require(arena, words[0], command->package);
  fail_at(NOWHERE, "cannot run %s: %s", words[0], strerror(error));
}

// Asks first, so that compilers remove their temporary files.
static void stop_group(pid_t group) {
  kill(-group, SIGTERM);
  for (uint32_t waited = 0; waited < GRACE_MILLISECONDS;) {
    pid_t ended = waitpid(-group, NULL, WNOHANG);
    if (ended < 0)
      return;
    if (ended == 0) {
      nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
      waited++;
    }
  }
  kill(-group, SIGKILL);
  while (waitpid(-group, NULL, 0) > 0)
    continue;
}

// Waits for one of them to end. Returns the signal that cut the wait short, or zero.
static int await(ChildVector children, Child **ended, int *status) {
  sigset_t signals = awaited_signals();
  for (;;) {
    FOR_EACH (child, children)
      if (waitpid(child->id, status, WNOHANG) != 0) {
        *ended = child;
        return 0;
      }
    int received = sigwaitinfo(&signals, NULL);
    if (received > 0 && received != SIGCHLD)
      return received;
  }
}

static char *take_captured(Arena *arena, int file, size_t *size) {
  *size = (size_t)checked((int)lseek(file, 0, SEEK_END));
  char *text = NEW_ARRAY(arena, char, *size + 1);
  ASSERT(pread(file, text, *size, 0) == (ssize_t)*size);
  close(file);
  return text;
}

static sigset_t begin_waiting(void) {
  signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1); // so that orphans of a group can be waited for
  return hold_requests_to_stop();
}

static Child start_child(Arena *arena, const Command *command, uint32_t index) {
  ASSERT(command->words.count > 0);
  Child child = {.output = checked(memfd_create("output", MFD_CLOEXEC)),
                 .errors = checked(memfd_create("errors", MFD_CLOEXEC)),
                 .index = index};
  child.id = start(arena, command, child.output, child.errors);
  return child;
}

static CommandResult end_child(Arena *arena, Child child, int status) {
  stop_group(child.id);
  CommandResult result = {.status = WIFEXITED(status) ? WEXITSTATUS(status)
                                                      : SIGNAL_STATUS + WTERMSIG(status)};
  size_t errors_size;
  result.output = take_captured(arena, child.output, &result.output_size);
  result.errors = take_captured(arena, child.errors, &errors_size);
  return result;
}

CommandResult command_run(Arena *arena, const Command *command) {
  sigset_t earlier = begin_waiting();
  Child child = start_child(arena, command, 0);
  alarm(command->timeout_seconds);
  int status = SIGTERM; // stays so if the wait is cut short
  Child *ended;
  int interruption = await((ChildVector){&child, 1, 1}, &ended, &status);
  alarm(0);
  CommandResult result = end_child(arena, child, status);
  signal(SIGALRM, SIG_IGN); // drops an alarm that came as the child ended
  signal(SIGALRM, SIG_DFL);
  result.timed_out = interruption == SIGALRM;
  result.was_interrupted = interruption && !result.timed_out;
  if (result.was_interrupted)
    raise(interruption);
  release_requests_to_stop(earlier);
  if (result.status == SIGNAL_STATUS + SIGXFSZ && !command->directory) // else tool_run tidies first
    fail_at(NOWHERE, "%s cannot write its output: %s", basename(command->words.items[0]),
            strerror(EFBIG));
  return result;
}

void commands_run(Arena *arena, CommandVector commands, uint32_t jobs, CommandFinisher *finish,
                  void *context) {
  sigset_t earlier = begin_waiting();
  ChildVector running = {0};
  int interruption = 0;
  for (uint32_t next = 0; next < commands.count || running.count;) {
    for (; next < commands.count && running.count < jobs; next++)
      PUSH(arena, &running, start_child(arena, &commands.items[next], next));
    Child *ended;
    int status;
    interruption = await(running, &ended, &status);
    if (interruption)
      break;
    Child child = *ended;
    *ended = POP(&running);
    if (!finish(context, child.index, end_child(arena, child, status)))
      break;
  }
  FOR_EACH (child, running) // so that they all stop at once
    kill(-child->id, SIGTERM);
  FOR_EACH (child, running)
    end_child(arena, *child, SIGTERM);
  if (interruption)
    raise(interruption);
  release_requests_to_stop(earlier);
}
