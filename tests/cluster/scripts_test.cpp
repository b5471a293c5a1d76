// Scripts as people really save them.

#include "cluster/common.hpp"

LAB_TEST("line ends and a byte-order mark make no difference") {
  const std::string convert =
      GENERATE(as<std::string>(), "cat", "sed 's/$/\\r/'", "tr '\\n' '\\r'",
               "sed '1s/^/\\xef\\xbb\\xbf/'", "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' | head -c -1");
  CAPTURE(convert);
  sh("{ " + convert + "; } >job.sh", "#!/bin/sh\n#SBATCH -J saved\n#SBATCH -o out\necho done\n");
  const Result result = sh("sdirect submit --wait job.sh");
  CHECK(field(result.line(), "JobName") == "saved");
  CHECK(read("out") == "done\n");
  CHECK(result.err.empty());
}

LAB_TEST("a mistake in a script is named with its line") {
  using namespace std::string_literals;
  const auto [text, code, message] = GENERATE(table<std::string, int, std::string>({
      {"#!/bin/sh\n  #SBATCH -t5\n", 0, "job.sh:2: this #SBATCH line is indented"},
      {"#!/bin/sh\nset -e\n\n#SBATCH -t5\n", 0,
       "job.sh:4: #SBATCH lines after the first command, on line 2"},
      {"#!/bin/sh\n\n#SBATCH \u2013time=5\n", 1, "job.sh:3: '\u2013time=5' has an en dash"},
      {"#!/bin/sh\n#SBATCH -\u2013time=5\n", 1, "en dash"},
      {"#!/bin/sh\n#SBATCH -t\u00a05\n", 1, "non-breaking space"},
      {"#!/bin/sh\n#SBATCH -N1\n#SBATCH --ntask-per-node=2\n", 1,
       "job.sh:3: unknown option '--ntask-per-node'; the nearest is --ntasks-per-node"},
      {"#!/bin/sh\n#SBATCH --mem=1.5G\n", 1, "--mem=1.5G (job.sh:2): expected a whole number"},
      {"#SBATCH -t5\ntrue\n", 1, "line 1 must name an interpreter"},
      {"\n#!/bin/sh\n", 1, "blank space before its #!"},
      {"\xFF\xFE#\0!\0/\0"s, 1, "UTF-16"},
      {"#!/bin/sh\n\0"s, 1, "line 2 has a NUL"},
      {"", 1, "job.sh is empty"},
  }));
  write("job.sh", text);
  const Result result = sh("sdirect submit -H job.sh");
  CHECK(result.code == code);
  CHECK_THAT(result.err, says(message));
  if (code == 0) CHECK(field(result.line(), "TimeLimit") == "UNLIMITED");
}

LAB_TEST("input past a limit is refused at once") {
  CHECK_THAT(sh("truncate -s 1T huge.sh; sdirect submit huge.sh").err,
             says("over the limit of 512 MiB"));
  CHECK_THAT(sh("(echo '#!/bin/sh'; yes '# filler' | head -c 5M) | sdirect submit").err,
             says("max_script_size"));
  CHECK_THAT(sh("sdirect submit -a 0-4000001 --wrap true").err, says("highest array index"));
}

LAB_TEST("odd text arrives unchanged") {
  const std::string odd = "a 'b' \"c\" $d `e` #f\n\xff;*";
  const std::filesystem::path place = folder / odd;
  std::filesystem::create_directory(place);
  write(place / odd, "#!/bin/sh\nprintf '%s|' \"$1\" \"$SLURM_JOB_NAME\" \"$ODD\" \"$PWD\"\n");
  const std::string job = must(fmt::format(
      "ODD={0} sdirect submit --wait -D {0} -o {0}.out --comment {0} {0}/{0} {0}", escaped(odd)));
  CHECK(read(place / (odd + ".out")) == fmt::format("{0}|{0}|{0}|{1}|", odd, place.native()));
  CHECK(must("squeue -h -t all -o %k -j " + number(job)) == odd);
}

LAB_TEST("a missing output folder is made, or the cause is named first") {
  const Result made =
      sh("sdirect submit --wait -J named -o missing/%x/out -e other/err --wrap 'echo here'");
  CHECK(made.code == 0);
  CHECK(made.err.empty());
  CHECK(read("missing/named/out") == "here\n");

  const Result stuck = sh("sdirect submit -o /usr/nope/out --wrap true");
  CHECK_THAT(stuck.err, says("cannot write in /usr"));
  const Result ended = sh("sdirect wait --json " + stuck.line());
  CHECK(ended.code == 1);
  CHECK(ended.json()["signal"].is_null());
  CHECK_THAT(ended.err, says("could not open /usr/nope/out"));
}
