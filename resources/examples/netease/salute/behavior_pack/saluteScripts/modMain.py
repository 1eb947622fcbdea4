# type: ignore
# ruff: noqa  (Python 2, for the game and not for Bonescope)
import mod.client.extraClientApi as clientApi
from mod.common.mod import Mod


@Mod.Binding(name="Salute", version="1.0.0")
class Salute(object):
    @Mod.InitClient()
    def InitClient(self):
        clientApi.RegisterSystem("Salute", "SaluteClient", "saluteScripts.client.SaluteClient")
