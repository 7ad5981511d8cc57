--- !Analysis
Pass:            prologepilog
Name:            StackSize
DebugLoc:        { File: 'src/lib.rs', Line: 4, Column: 0 }
Function:        _RNvCsdavWBDw0Y6x_3dep8scramble
Args:
  - NumStackBytes:   '0'
  - String:          ' stack bytes in function '''
  - Function:        _RNvCsdavWBDw0Y6x_3dep8scramble
  - String:          ''''
...
