// Runs kernels on a CPU. Only for on_cpu.hpp to include.
//
// Each work-item of a group has a stack of its own, and runs until it must wait for the others. Shared memory is one
// static object, so one group runs at a time, in the whole process.
#include <pthread.h>
#include <ucontext.h>

// The bytes of stack for one work-item.
#ifndef UMLAUT_STACK_BYTES
#define UMLAUT_STACK_BYTES (256 * 1024)
#endif

namespace umlaut {
namespace detail::machine {

class launcher {
  struct fiber {
    ucontext_t context;
    waiting state;
    char stack[UMLAUT_STACK_BYTES];
  };

  UMLAUT_PROCESS_WIDE static inline pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  UMLAUT_PROCESS_WIDE static inline launcher *active;

  void (*call)(void *);
  void *closure;
  fiber *fibers, *running = nullptr;
  ucontext_t scheduler;

  static extent position(size_t index, extent size) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
  }

  static void suspend(waiting reason) {
    active->running->state = reason;
    swapcontext(&active->running->context, &active->scheduler);
  }

  /// A fiber serves the same work-item of each group in turn.
  static void serve() noexcept {
    for (;;) {
      active->call(active->closure);
      suspend(waiting::for_nothing);
    }
  }

  /// Resumes the work-items from `first` to `end` that wait for `reason`, and says whether there were any.
  bool resume(size_t first, size_t end, waiting reason) {
    bool any = false;
    for (size_t index = first; index < end; ++index) {
      if (fibers[index].state != reason) continue;
      any = true;
      running = &fibers[index];
      current.local = position(index, current.size);
      current.lane = unsigned(index - first);
      swapcontext(&scheduler, &running->context);
    }
    return any;
  }

  /// Takes each sub-group as far as the next barrier, until none has anything left to do.
  void run_group() {
    size_t items = current.size.count();
    for (size_t index = 0; index < items; ++index) fibers[index].state = waiting::for_group;
    for (bool busy = true; busy;) {
      busy = false;
      for (size_t first = 0; first < items; first += launched_lanes) {
        size_t end = items - first < launched_lanes ? items : first + launched_lanes;
        busy |= resume(first, end, waiting::for_group);
        while (resume(first, end, waiting::for_sub_group)) {
        }
      }
    }
  }

  static void prepare(fiber &fresh) {
    getcontext(&fresh.context);
    fresh.context.uc_stack.ss_sp = fresh.stack;
    fresh.context.uc_stack.ss_size = sizeof fresh.stack;
    fresh.context.uc_link = nullptr;
    makecontext(&fresh.context, serve, 0);
  }

public:
  launcher(extent groups, extent size, void (*function)(void *), void *argument)
      : call(function), closure(argument), fibers(new fiber[size.count()]) {
    for (size_t index = 0; index < size.count(); ++index) prepare(fibers[index]);
    pthread_mutex_lock(&lock);
    active = this;
    current.groups = groups;
    current.size = size;
    current.lanes = launched_lanes;
    current.wait = suspend;
  }
  launcher(const launcher &) = delete;
  launcher &operator=(const launcher &) = delete;
  ~launcher() {
    current = {};
    pthread_mutex_unlock(&lock);
    delete[] fibers;
  }

  void run() {
    for (size_t index = 0; index < current.groups.count(); ++index) {
      current.group = position(index, current.groups);
      run_group();
    }
  }
};

} // namespace detail::machine

/// Runs `function(arguments...)` as `groups` work-groups of `size` work-items, and returns when all have ended.
template <class Function, class... Arguments>
void launch(extent groups, extent size, Function function, Arguments... arguments) {
  auto body = [&] { function(arguments...); };
  auto call = [](void *closure) { (*static_cast<decltype(body) *>(closure))(); };
  detail::machine::launcher(groups, size, call, &body).run();
}

} // namespace umlaut
