#include <iostream>
#include <sdirect/sdirect.hpp>

int main() {
  sdirect::Client slurm;
  auto request = sdirect::JobRequest::from_script("examples/hello.sh");
  request.partition = "milan";
  request.set("nodes", "2");  // any sbatch option by name
  const sdirect::JobStatus done = slurm.submit_and_wait(request);
  std::cout << done.job.to_string() << ' ' << done.explanation() << " on " << done.nodelist << '\n';
  return done.succeeded() ? 0 : 1;
}
