# complete.fish LINE: prints what fish offers at the end of LINE.
arcaeon completion fish | source; or exit
complete --do-complete $argv[1] | string replace --regex '(\t.*)?$' ''
