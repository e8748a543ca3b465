#!/bin/bash
# thaw-gc-harness catches each way in which a VM can be wrong, reports it faithfully, and refuses bad input.
root=$(realpath "$(dirname "$0")/../..")
source "$root/test/runner/cli.sh"
is_debug_build && exit # It is the tool that is tested.
real_vm=$THAW
THAW=$root/build/bin/thaw-gc-harness # What `check` runs.

# Stands in for the VM: it logs fixed figures and its arguments, and then runs ./fault when it restores under nogc.
cat >vm <<END
#!/bin/bash
printf '[gc] GC(%s) full (stress) 9K->1K(32K) %sms\n' 0 1.500 1 2.250 >"\${1#*=}"
echo "[gc] exit marksweep peak \$(cat $work/peak)K" >>"\${1#*=}"
printf '<%s>' "\$@" >$work/arguments
echo answer
[ ! -d out ] || echo written >out/file
[[ \$* != *-Xsnapshot:restore*nogc* ]] || source $work/fault
END
chmod +x vm
echo 2048 >peak
: >fault
mkdir job
echo Main >job/run.args
one=(--thaw vm --write marksweep --restore nogc --mode int)

check 0 out '103 cells: 103 passed' --thaw vm ./job
check 0 out 'restore * nogc * marksweep * comp * 10007 * move * 2 * 3.8 * 2.25 * 2.0  passed' --thaw vm ./job
check 0 out 'generational * 10007 * move *generational * 10007 * mark+move *9 cells: 9 passed' --thaw vm --quick ./job
check 0 out '3 passed' --thaw vm --write nogc --restore marksweep --mode comp --stress 7 --force none -- java Main
expect "a cell's values reach the VM" grep -q '<-Xgcpolicy:marksweep><-Xgc:verify><-Xcomp><-Xgc:stress=7><Main>' arguments
check 0 out '3 passed' --thaw vm --write nogc --restore generational --mode int --stress 0 --force mark+move -- Main
expect "so does its force" grep -q '<-Xint><-Xgc:stress=mark><-Xgc:stress=move><Main>' arguments
check 0 out '9 cells' --thaw vm --write nogc --mode int --stress 0 --force none,mark,move,mark+move -- Main

spoiled() { echo "$1" >fault && check 1 out "$2" "${one[@]}" "${@:3}" ./job; }
spoiled 'echo more' 'failed: stdout differs'
spoiled 'echo more >>out/file' 'failed: out/file differs'
spoiled 'echo the cause >&2; kill -ABRT $$' 'failed: exit status 134, not 0*the cause'
spoiled 'exec sleep 60' 'failed: stopped at the time limit' --time-limit 2
spoiled ': >"${1#*=}"' 'failed: the GC log is incomplete'
spoiled "echo >>$work/runs; [ \$(wc -l <$work/runs) != 3 ]" 'failed: run 3 of 5: exit status 1' --repeat 5
check 1 out 'reference*failed: exit status 0, not 3*2 skipped' "${one[@]}" --status 3 ./job

# Any bytes survive the reproducing command, and stay text in both reports.
printf '%s\n' "printf '</failure>]]>&\\033\\377\"' >&2; exit 1" >fault
odd=(Main '' "it's \$HOME; *" '<a b="c">&' $'line\nbreak \\ \' \xff' 'ü')
check 1 out '4 passed*1 failed' --thaw vm --write nogc --restore marksweep,nogc --mode int --stress 0,1 \
    --force none --json r.json --junit r.xml -- "${odd[@]}"
command=$(sed -n 's/^  reproduce: //p' out)
rm arguments
expect "the command runs the failing cell alone, from anywhere" \
    grep -q '3 cells: 2 passed, 0 regressed, 1 failed' <(cd / && bash -c "$command")
expect "it passes the same arguments" [ "$(tail -c "$(printf '<%s>' "${odd[@]}" | wc -c)" arguments)" = "$(printf '<%s>' "${odd[@]}")" ]
cat >Read.java <<'END'
public class Read {
    public static void main(String[] args) throws Exception {
        var xml = javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder().parse("r.xml");
        System.out.println(xml.getElementsByTagName("testcase").getLength());
        for (String tag : args) System.out.println(xml.getElementsByTagName(tag).item(0).getTextContent());
    }
}
END
expect "an XML parser reads back the same text" \
    [ "$(compile Read.java && hotspot Read failure system-err)" = "5"$'\n'"$command"$'\n</failure>]]>&\uFFFD\uFFFD"' ]
expect "JSON has the same text" grep -qF $'"stderr": "</failure>]]>&\\u001B\uFFFD\\""' r.json
: >fault
check 0 out '4 cells were compared with the baseline, and 1 are not' --thaw vm --write nogc --restore marksweep,nogc \
    --mode int --stress 0,1 --force none --baseline r.json -- Main

check 0 out '3 cells were compared with the baseline, and 1 are not' --thaw vm --write nogc --restore marksweep \
    --mode int --stress 0 --baseline r.json -- Main
sed -i '/"force"/d' r.json
check 2 err 'has no "force"' --thaw vm --baseline r.json -- Main

# The fixture is as version 1 wrote it, and must never change.
fixture=$root/test/fixtures/gc-baseline-1.json
check 0 out '3 cells were compared' "${one[@]}" --baseline "$fixture" ./job
echo 4096 >peak
check 1 out 'regressed: peak_heap_kb grew from 2048 to 4096*reproduce: *--baseline' "${one[@]}" --baseline "$fixture" ./job
check 0 out '3 passed' "${one[@]}" --baseline "$fixture" --tolerance 100 ./job
check 2 err 'has none of these cells' "${one[@]}" --baseline "$fixture" -- Main
check 2 err 'was saved without --no-verify' "${one[@]}" --baseline "$fixture" --no-verify ./job

damaged() { sed "$1" "$fixture" >bad.json && check 2 err "$2" "${one[@]}" --baseline bad.json ./job; }
damaged '12,$d' 'is damaged: line 12: *end of file'
damaged 's/"version": 1/"version": 3/' 'has version 3, and this release reads up to 2'
damaged '/"version"/d' 'has no "version"'
damaged 's/"format": "/&other /' 'is no baseline'
damaged 's/"cells"/"rows"/' 'is damaged: *not found: cells'
damaged 's/"collections": /&-/' 'cell 1 has no "collections" that is a whole number'
damaged 's/"passed"/"fine"/' 'cell 1 has no "state"'
damaged 's/"step": "write"/"step": "reference"/' "has 'job reference' twice"

check 2 err 'cannot find absent' --baseline absent ./job
check 2 err "--restore takes some of generational,marksweep,nogc, not 'gencon'" --restore gencon ./job
check 2 err "--stress needs a number*not '-1'" --stress 0,-1 ./job
check 2 err "--force takes some of none,move,mark,mark+move, not 'all'" --force all ./job
check 2 err "--mode has 'int' twice" --mode int,int ./job
check 2 err 'cannot write absent/r.xml' --junit absent/r.xml ./job
check 2 err "two jobs are named 'job'" ./job ./job/
check 2 err 'leave out -Xint' -- -cp . -Xint Main
check 0 out '3 passed' "${one[@]}" -- -jar app.jar -Xint
printf '# A comment.\nwrite=nogc\nstress=5\nforce=none\n' >job/matrix
check 0 out '5 cells' --thaw vm --mode int ./job
echo 'heap=1' >>job/matrix
check 2 err "job/matrix:5: expected*not 'heap=1'" ./job

# The real VM's side of it.
check 0 out 'restore * marksweep * thaw * [1-9][0-9][0-9] *passed' --thaw "$real_vm" --no-verify --write nogc \
    --restore marksweep --mode mixed --stress thaw -- --version
THAW=$real_vm check 1 err 'cannot write the GC log absent/log: No such file' -Xgc:log=absent/log --version
finish
