#!/bin/sh
# Makes the tagged.* files, with ffmpeg and exiftool. Each says where it was made in several ways.
set -e
cd "$(dirname "$0")"
work=$(mktemp -d)
make="ffmpeg -loglevel error -y"
picture="-f lavfi -i testsrc=d=0.5:s=32x32:r=6"
sound="-f lavfi -i sine=d=0.5:r=8000"
tags="-metadata title=Episode -metadata artist=Somebody
  -metadata location=+48.8584+002.2945/ -metadata place=SecretStreet -metadata comment=48.8584,2.2945"

$make $picture -frames:v 1 "$work/cover.jpg"
exiftool -q -GPSAreaInformation=SecretStreet -XMP:City=SecretStreet "$work/cover.jpg"
cover="-i $work/cover.jpg -map 0 -map 1 -c:v copy -disposition:v attached_pic"
block=$(python3 -c "import base64, struct; d = open('$work/cover.jpg', 'rb').read()
print(base64.b64encode(struct.pack('>II10s6I', 3, 10, b'image/jpeg', 0, 32, 32, 24, 0, len(d)) + d).decode())")

caption() { printf '1\n00:00:00,000 --> 00:00:00,400\n%s\n' "$2" > "$work/$1.srt"; }
caption log "[iso: 100] [latitude: 48.8584] [longitude: 2.2945]"
caption speech "Hello there"
film="$picture $sound -i $work/log.srt -i $work/speech.srt -map 0 -map 1 -map 2 -map 3 -pix_fmt yuv420p"
private="-bsf:v h264_metadata=sei_user_data=17ee8c60-f84d-11d9-8cd6-0800200c9a66+SecretStreet"

for kind in mp3 flac m4a; do $make $sound $cover $tags tagged.$kind; done
$make $sound $cover $tags -id3v2_version 3 -write_id3v1 1 tagged.v3.mp3
for codec in libvorbis libopus flac; do
  $make $sound -c:a $codec $tags -metadata METADATA_BLOCK_PICTURE="$block" tagged.${codec#lib}.ogg
done
$make $sound $tags -write_bext 1 -metadata description=SecretStreet tagged.wav
$make $film -c:v libvpx $tags tagged.webm
$make $film -c:s mov_text $private $tags -movflags use_metadata_tags tagged.mp4
$make $film -c:s mov_text $private $tags -g 2 -movflags frag_keyframe+empty_moov tagged.streamed.mp4
$make $film -c:s mov_text -c:a pcm_mulaw $tags tagged.mov
rm -r "$work"
