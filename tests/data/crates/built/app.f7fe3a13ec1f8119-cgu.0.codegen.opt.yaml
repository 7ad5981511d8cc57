--- !Analysis
Pass:            prologepilog
Name:            StackSize
DebugLoc:        { File: 'src/lib.rs', Line: 1, Column: 0 }
Function:        _RNvCsli3NGoEiSOP_3app6digest
Args:
  - NumStackBytes:   '56'
  - String:          ' stack bytes in function '''
  - Function:        _RNvCsli3NGoEiSOP_3app6digest
  - String:          ''''
...
