" Crosswords also end in .puz, and say so in their first bytes.
autocmd BufNewFile,BufRead *.puz if getline(1) !~# 'ACROSS&DOWN' | setfiletype puz | endif
