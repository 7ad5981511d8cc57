--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: 'src/lib.rs', Line: 12, Column: 17 }
Function:        _RNvCsdavWBDw0Y6x_3dep4fold
Args:
  - Callee:          _RNvCsdavWBDw0Y6x_3dep8scramble
  - String:          ' will not be inlined into '
  - Caller:          _RNvCsdavWBDw0Y6x_3dep4fold
    DebugLoc:        { File: 'src/lib.rs', Line: 9, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: 'src/lib.rs', Line: 14, Column: 17 }
Function:        _RNvCsdavWBDw0Y6x_3dep4fold
Args:
  - Callee:          _RNvCsdavWBDw0Y6x_3dep8scramble
  - String:          ' will not be inlined into '
  - Caller:          _RNvCsdavWBDw0Y6x_3dep4fold
    DebugLoc:        { File: 'src/lib.rs', Line: 9, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: 'src/lib.rs', Line: 15, Column: 17 }
Function:        _RNvCsdavWBDw0Y6x_3dep4fold
Args:
  - Callee:          _RNvCsdavWBDw0Y6x_3dep8scramble
  - String:          ' will not be inlined into '
  - Caller:          _RNvCsdavWBDw0Y6x_3dep4fold
    DebugLoc:        { File: 'src/lib.rs', Line: 9, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: 'src/lib.rs', Line: 16, Column: 17 }
Function:        _RNvCsdavWBDw0Y6x_3dep4fold
Args:
  - Callee:          _RNvCsdavWBDw0Y6x_3dep8scramble
  - String:          ' will not be inlined into '
  - Caller:          _RNvCsdavWBDw0Y6x_3dep4fold
    DebugLoc:        { File: 'src/lib.rs', Line: 9, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: 'src/lib.rs', Line: 2, Column: 19 }
Function:        _RNvCsli3NGoEiSOP_3app6digest
Args:
  - Callee:          _RNvCsdavWBDw0Y6x_3dep8scramble
  - String:          ' will not be inlined into '
  - Caller:          _RNvCsli3NGoEiSOP_3app6digest
    DebugLoc:        { File: 'src/lib.rs', Line: 1, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Passed
Pass:            inline
Name:            Inlined
DebugLoc:        { File: 'src/lib.rs', Line: 3, Column: 5 }
Function:        _RNvCsli3NGoEiSOP_3app6digest
Args:
  - String:          ''''
  - Callee:          _RNvCsdavWBDw0Y6x_3dep4fold
    DebugLoc:        { File: 'src/lib.rs', Line: 9, Column: 0 }
  - String:          ''' inlined into '''
  - Caller:          _RNvCsli3NGoEiSOP_3app6digest
    DebugLoc:        { File: 'src/lib.rs', Line: 1, Column: 0 }
  - String:          ''''
  - String:          ' with '
  - String:          '(cost='
  - Cost:            '-14845'
  - String:          ', threshold='
  - Threshold:       '325'
  - String:          ')'
  - String:          ' at callsite '
  - String:          _RNvCsli3NGoEiSOP_3app6digest
  - String:          ':'
  - Line:            '2'
  - String:          ':'
  - Column:          '5'
  - String:          ';'
...
