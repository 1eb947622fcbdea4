# type: ignore
# ruff: noqa  (Python 2, for the game and not for Bonescope)
import mod.client.extraClientApi as clientApi

from saluteScripts import config

factory = clientApi.GetEngineCompFactory()


class SaluteClient(clientApi.GetClientSystemCls()):
    def __init__(self, namespace, systemName):
        super(SaluteClient, self).__init__(namespace, systemName)
        queries = factory.CreateQueryVariable(clientApi.GetLevelId())
        for name, default in config.QUERIES.items():
            queries.Register("query.mod." + name, default)
        engine = clientApi.GetEngineNamespace(), clientApi.GetEngineSystemName()
        self.ListenForEvent(engine[0], engine[1], "AddPlayerCreatedClientEvent", self, self.OnPlayer)

    def OnPlayer(self, args):
        render = factory.CreateActorRender(args["playerId"])
        render.AddPlayerGeometry("default", "geometry.salute.player")
        for clip in config.CLIPS:
            render.AddPlayerAnimation("salute_%s" % clip, "animation.{}.{}".format(config.NAME, clip))
        render.AddPlayerAnimationController("salute", "controller.animation.salute")
        render.AddPlayerScriptAnimate("salute", "!variable.is_first_person")
        render.AddPlayerAnimationIntoState(
            "root", "third_person", "salute_bend_knees", "query.mod.knees_bent"
        )
        render.RebuildPlayerRender()

    def Salute(self, playerId, kind):
        factory.CreateQueryVariable(playerId).Set("query.mod.salute", float(kind))
