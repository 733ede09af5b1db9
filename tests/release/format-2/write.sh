#!/usr/bin/env bash
# Usage: write.sh BUILD_DIR
# Writes the folders beside it, from made-up data. Their keys protect nothing.
# Once format 2 is released, never run it again: it then only records how the files were made.
set -euo pipefail
cmake --build "$1" --target he he-genome release_write_seeded
PATH=$(cd "$1" && pwd)/bin:$(cd "$1" && pwd)/tests/bin:$PATH
cd "$(dirname "$0")"
rm -rf paper-1024 six-slots secure-128 old-keys
mkdir secure-128 old-keys

he keygen --quiet --preset paper-1024 --out paper-1024
he keygen --quiet --rho 2 --eta 512 --gamma 3584 --hints 24 --slots 6 --out six-slots
(cd secure-128 && release_write_seeded)

# encrypt FOLDER KEY NAME ARGUMENT...
encrypt() {
  local keys=${1/old-keys/../format-1/secure-128}
  he encrypt --quiet --key "$keys/$2.key" --out "$1/$3.he" "${@:4}"
}

rows=(--csv rows.csv --group arm --group site --column x:-3..6 --scale x=1000 --column kg:0.0..9.9
  --column 'sex:{M,F}' --column ok:bool --column seen:2020-01-30..2020-02-02
  --column t:0:00:00..0:00:31 --column id:text2)
for folder in paper-1024 six-slots secure-128 old-keys; do
  encrypt $folder secret values a:i8=-100 w:0.0..9.9=6.4 'who:{F,"stage I"}=stage I'
  encrypt $folder secret secret-rows "${rows[@]}"
  encrypt $folder public public-rows "${rows[@]}" --public-missing
done
for folder in paper-1024 six-slots secure-128; do
  he run --quiet --key $folder/eval.key --out $folder/result.he --by arm --decimals 1 \
    'm = mean(x), q = max(x where x > 5)' $folder/secret-rows.he
done

# Row i is missing if 7 divides i, and otherwise says whether 3 does. Compact, that is two chunks,
# and the first has more bits than one block of the lattice engine.
flags() { seq 0 299 | awk '{ print $1 % 7 ? $1 % 3 == 0 : "NA" }'; }
flags | encrypt secure-128 secret secret-flags --csv - --column f:u2 --compact
flags | encrypt secure-128 public public-flags --csv - --column f:u2 --compact
flags | encrypt secure-128 secret packed-flags --csv - --column f:u1
encrypt secure-128 public packed-value --packed on:u1=1
he run --quiet --key secure-128/eval.key --out secure-128/packed-result.he \
  'g = coalesce(f, 0) & on' secure-128/packed-flags.he secure-128/packed-value.he
rm secure-128/eval.key

genome=(he-genome encrypt --quiet --key six-slots/secret.key --name-bytes 2 --absent skip)
for sites in score panel; do
  "${genome[@]}" --$sites score.txt --out six-slots/$sites-calls.he samples.vcf
  "${genome[@]}" --$sites score.txt --out six-slots/$sites-dosages.he --dosages samples.vcf
done
