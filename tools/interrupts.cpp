#include "interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace nacre::tool {
namespace {

// A signal sets one and reads the other, and a holder does the reverse, so one of them sees both.
std::atomic<int> holders;
std::atomic<int> waiting_signal;

// Dying of the signal itself tells a shell or a build tool to stop as well.
void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  waiting_signal = signal;
  if (holders == 0) die_of(signal);
}

bool catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // as nohup asks
  return true;
}

void release() {
  if (--holders == 0 && waiting_signal != 0) die_of(waiting_signal);
}

}  // namespace

Uninterrupted::Uninterrupted() {
  [[maybe_unused]] static const bool is_catching = catch_signals();
  ++holders;
  if (waiting_signal == 0) return;
  release();
  while (true) ::pause();
}

Uninterrupted::~Uninterrupted() { release(); }

}  // namespace nacre::tool
