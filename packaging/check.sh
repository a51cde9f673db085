#!/usr/bin/env bash
# Uses the built folder as a teacher would, with no Python on the path and no network.
# Needs Linux, root, xvfb, xdotool and unshare.   packaging/check.sh [FOLDER]
set -euo pipefail
folder=$(realpath "${1:-dist/aesdesk}")
if [ -z "${CUT_OFF:-}" ]; then
    CUT_OFF=1 exec unshare --net xvfb-run -a -s "-screen 0 1280x720x24" "$0" "$folder"
fi
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'kill ${window:-} 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
aesdesk=(env -i PATH=/nowhere HOME="$work" AESDESK_HOME="$work/home" LANG=C.UTF-8
    DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" "$folder/aesdesk")

echo "The window scores the sample class, draws its charts and exports it"
"${aesdesk[@]}" &
window=$!
timeout 60 xdotool search --sync --onlyvisible --name '^aesdesk$' windowfocus
press() { xdotool key "$@"; sleep 2; }
press alt+h s
timeout 90 bash -c 'until [ "$(ls home/readings 2>/dev/null | wc -l)" -ge 12 ]; do sleep 1; done'
sleep 3
press ctrl+Page_Down # the charts, which load matplotlib
timeout 30 bash -c "until grep -q _backend_agg /proc/$window/maps; do sleep 1; done"
press ctrl+e
xdotool search --sync --onlyvisible --name Export windowfocus
xdotool type "$work/grades.xlsx"
press Return
timeout 30 bash -c 'until [ -s grades.xlsx ]; do sleep 1; done'

echo "It approves a piece and hands it back as a Word file"
focus() { timeout 60 xdotool search --sync --onlyvisible --name "$1" windowfocus; sleep 2; }
focus 'aesdesk$'
press ctrl+Page_Up
press ctrl+Return
press ctrl+p
focus 'Hand back'
press alt+w
press Return
focus 'A folder'
xdotool type "$work"
press Return
timeout 30 bash -c 'until compgen -G "*.docx" >/dev/null; do sleep 1; done'
[ ! -s home/aesdesk.log ] || { cat home/aesdesk.log; exit 1; }

echo "The command line reads a PDF, corrects it, finds the parts of an argument and judges points"
samples=$root/resources/samples
(cd "$root" && python -c "
from pathlib import Path
from tests.aesdesk.intake.builders import pdf
Path('$work/Ada Byron.pdf').write_bytes(pdf(['I beleive that phones are an impor-', 'tant help.']))")
"${aesdesk[@]}" feedback "Ada Byron.pdf" --json >feedback.json
grep -q 'important help' feedback.json
grep -q '"fix": "believe"' feedback.json
"${aesdesk[@]}" feedback "$samples/essays.csv" --argument --json >parts.json
grep -q '"kind": "evidence"' parts.json
"${aesdesk[@]}" score "$samples/summaries.csv" --scorer summary --source "$samples/source.txt" \
    --points "$samples/summary_points.txt" --out points.csv
awk -F, 'NR == 1 { for (n = NF; n && $n != "points";) n-- } NR > 1 && n { made += $n } END { exit !made }' points.csv
printf 'Name,Answer\nAda,It weighs 500 g.\n' >weighed.csv
echo '0.5 kg' >mass.txt
"${aesdesk[@]}" feedback weighed.csv --text-column Answer --points mass.txt --json | grep -q '"verdict": "made"'

echo "The command line fits, fine-tunes and scores"
(cd "$root" && python -c "
from pathlib import Path
from tests import helpers, tiny
helpers.write_csv(Path('$work/marked.csv'), [('Essay', 'Mark'), *tiny.marked_texts(66)])
for kind in ('deberta-v2', 'roberta', 'modernbert'):
    tiny.build_encoder(kind, Path('$work') / kind)")
for method in quick "recommended --epochs 1" "r2bert --epochs 1 --base "{built-in,deberta-v2,roberta,modernbert}; do
    "${aesdesk[@]}" train marked.csv --marks Mark --out scorer --method $method
    "${aesdesk[@]}" score "$samples/essays.csv" --scorer scorer --out scores.xlsx
    rm -r scorer scores.xlsx
done
echo "All passed"
