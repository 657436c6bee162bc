" In ../keywords.txt, capitals mark the words that are special only in their form.
" Run it in the project's folder: nvim --clean --headless -S editors/vim/test.vim

set runtimepath^=editors/vim
syntax on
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
for s:error in v:errors
  echomsg s:error
endfor
execute empty(v:errors) ? 'quitall!' : 'cquit'
