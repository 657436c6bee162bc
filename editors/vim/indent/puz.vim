" Indents as `puz fmt` mostly does: one step inside a bracket, and one for a line that goes on.

if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent indentexpr=PuzIndent() indentkeys=0},0),0],0.,!^F,o,O
let b:undo_indent = 'setlocal autoindent< indentexpr< indentkeys<'

function! s:IsProse(line, column) abort
  return synIDattr(synID(a:line, a:column, 1), 'name') =~# '\vpuz(Text|Comment|Brace|Hole$)'
endfunction

" The line of the innermost bracket that is open where `line` starts, or 0.
function! s:Opening(line) abort
  call cursor(a:line, 1)
  return searchpair('[[({]', '', '[])}]', 'bnW', 's:IsProse(line("."), col("."))', 0, 200)
endfunction

function! s:GoesOn(line) abort
  if getline(a:line) =~# '\v^\s*%(\??\.\.@!|\?\?|[+*/%&|^]|%(and|or)>)'
    return 1
  endif
  let l:before = prevnonblank(a:line - 1)
  let l:end = match(getline(l:before), '\v%([-+*/%&|^=]|\=\>|<%(and|or))\s*$')
  return l:end >= 0 && !s:IsProse(l:before, l:end + 1)
endfunction

function! PuzIndent() abort
  " The spaces in a text of several lines are part of its value, and only the colours tell of one.
  let l:before = prevnonblank(v:lnum - 1)
  let l:around = synstack(l:before, col([l:before, '$']))
  if !exists('b:current_syntax') || !empty(l:around) && synIDattr(l:around[0], 'name') ==# 'puzText'
    return -1
  endif
  let l:opening = s:Opening(v:lnum)
  if getline(v:lnum) =~# '^\s*[])}]'
    return max([0, indent(l:opening)])
  endif
  return (l:opening ? indent(l:opening) + shiftwidth() : 0) + s:GoesOn(v:lnum) * shiftwidth()
endfunction
