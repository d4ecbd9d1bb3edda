<powershell>
$preBootstrap = Join-Path $env:TEMP 'keelson-pre-bootstrap.ps1'
[IO.File]::WriteAllBytes($preBootstrap, [Convert]::FromBase64String('77u/ZWNobyBoZWxsbwo='))
& $preBootstrap
Remove-Item $preBootstrap
</powershell>
