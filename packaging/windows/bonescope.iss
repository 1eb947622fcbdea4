; The Windows installer, for Inno Setup 6.3 or later. build.py defines Version, App and Icons.

#define Window "{app}\bonescope-window.exe"

[Setup]
AppId=Bonescope
AppName=Bonescope
AppVersion={#Version}
AppPublisher=The Bonescope authors
DefaultDirName={autopf}\Bonescope
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0
ChangesAssociations=yes
SetupIconFile={#Icons}\bonescope.ico
UninstallDisplayIcon={#Window}
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; The libraries of an older version must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Bonescope"; Filename: "{#Window}"
Name: "{autodesktop}\Bonescope"; Filename: "{#Window}"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\Bonescope.File"; ValueType: string; ValueData: "Bonescope file"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Bonescope.File\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\Bonescope.File\shell\open"; ValueType: string; ValueName: "FriendlyAppName"; ValueData: "Bonescope"
Root: HKA; Subkey: "Software\Classes\Bonescope.File\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

; Only scenarios open in Bonescope by default.
Root: HKA; Subkey: "Software\Classes\.bonescope"; ValueType: string; ValueData: "Bonescope.File"; Flags: uninsdeletekey

; These belong to the game and to Blockbench. Bonescope only joins their "Open with" lists.
Root: HKA; Subkey: "Software\Classes\.mcpack\OpenWithProgids"; ValueType: string; ValueName: "Bonescope.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.mcaddon\OpenWithProgids"; ValueType: string; ValueName: "Bonescope.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.mcworld\OpenWithProgids"; ValueType: string; ValueName: "Bonescope.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.mctemplate\OpenWithProgids"; ValueType: string; ValueName: "Bonescope.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.bbmodel\OpenWithProgids"; ValueType: string; ValueName: "Bonescope.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.fmmodel\OpenWithProgids"; ValueType: string; ValueName: "Bonescope.File"; ValueData: ""; Flags: uninsdeletevalue

Root: HKA; Subkey: "Software\Classes\Directory\shell\Bonescope"; ValueType: string; ValueData: "Open with Bonescope"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Directory\shell\Bonescope"; ValueType: string; ValueName: "Icon"; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\Directory\shell\Bonescope\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

[Run]
Filename: "{#Window}"; Description: "{cm:LaunchProgram,Bonescope}"; Flags: nowait postinstall skipifsilent
