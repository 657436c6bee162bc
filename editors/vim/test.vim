" Checks the colours and the indents.
" Run it in the project's folder: nvim --clean --headless -S editors/vim/test.vim

set runtimepath^=editors/vim
syntax on
filetype plugin indent on

" In ../keywords.txt, capitals mark the words that are special only in their form.
for s:marked in readfile('editors/keywords.txt')
  enew!
  call setline(1, tolower(s:marked))
  set filetype=puz
  let s:seen = ''
  for s:column in range(1, len(s:marked))
    let s:group = synIDattr(synID(1, s:column, 1), 'name')
    let s:character = getline(1)[s:column - 1]
    let s:seen .= s:group =~# '\vpuz(Form|Kind|HoleKind|Operator)' ? toupper(s:character) : s:character
  endfor
  call assert_equal(s:marked, substitute(s:seen, '\v\C<(AND|OR|NOT|IN)>', '\L&', 'g'))
endfor

" These lines are typed with no indents.
let s:wanted = [
      \ 'fn f(xs) {',
      \ '  let pairs = [  # ) is no bracket here,',
      \ '    ("nor { here", 1),',
      \ '  ]',
      \ '  let n = xs',
      \ '    .len()',
      \ '  if n > 0 {',
      \ '    n',
      \ '  } else {',
      \ '    0',
      \ '  }',
      \ '}',
      \ 'let total =',
      \ '  f([])',
      \ 'print(total)',
      \ ]
enew!
set filetype=puz
call feedkeys('i' . join(map(copy(s:wanted), 'trim(v:val)'), "\r") . "\e", 'tx')
call assert_equal(s:wanted, getline(1, '$'))

" Indenting a formatted script changes nothing, least of all its texts.
for s:script in ['arena', 'brackets', 'cards', 'claw']
  let s:formatted = readfile('examples/' . s:script . '.puz')
  enew!
  call setline(1, s:formatted)
  set filetype=puz
  silent normal! gg=G
  call assert_equal(s:formatted, getline(1, '$'))
endfor

for s:error in v:errors
  echomsg s:error
endfor
execute empty(v:errors) ? 'quitall!' : 'cquit'
